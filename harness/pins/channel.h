/* The distribution's release channels, which are constraints files. */
#pragma once

#include "pins/requirement.h"

/* An array of Requirement. `channel` is stable, testing, alpha, a file or a URL. */
GPtrArray *channel_read(const char *channel, GError **error);

/* The channel as a lock records it: a name, an absolute path, or a URL with no secret in it. */
char *channel_label(const char *channel);

/* Only the alpha channel does, and it shows in what it asks of ovos-core. */
bool channel_takes_prereleases(const GPtrArray *constraints);
