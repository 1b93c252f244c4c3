/* Fetching with libgit2, which has no timeout: it happens in a child process that can be ended. */
#pragma once

#include "pins/requirement.h"

/* Where a mirror keeps the server's default branch. */
#define FETCH_DEFAULT_REF "refs/default"

/* Brings the bare repository's branches and tags up to date, and the commit or the refs that `extra`
 * names, if given. Trouble that may pass is tried again. */
bool fetch_into(const char *mirror, const Requirement *source, const char *extra, GError **error);

/* The child: `ovos-conform fetch-mirror MIRROR URL [EXTRA]`. */
ExitCode fetch_main(char **argv);
