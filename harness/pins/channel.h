/* The distribution's release channels, which are constraints files. */
#pragma once

#include "pins/requirement.h"

/* An array of Requirement. `channel` is stable, testing, alpha, a file or a URL. */
GPtrArray *channel_read(const char *channel, GError **error);

/* The channel as a lock records it: a name, an absolute path, or a URL with no secret in it. */
char *channel_label(const char *channel);

/* The alpha channel does, whatever its floors, since OVOS installs it with --pre. So does a file that is
 * named for it, or that asks for a pre-release of ovos-core. `constraints` may be NULL. */
bool channel_takes_prereleases(const char *label, const GPtrArray *constraints);
