/* Repositories by URL. One on a server is fetched into a mirror in the cache, at most once a process; a local
 * one is read where it is. Either way its commits are in the store afterwards. */
#pragma once

#include "pins/requirement.h"
#include "pins/toolchain.h"

/* The commit that a branch, a tag, a full ref or a commit id means now in the source's repository. `ref`
 * NULL is the default branch. A ref that is not there is bad input. */
char *remote_resolve(const Requirement *source, const char *ref, const Toolchain *tools, GError **error);

/* The same for where changes are merged: `dev`, else the default branch. Its name goes to `branch`. */
char *remote_trunk(const Requirement *source, char **branch, const Toolchain *tools, GError **error);

/* Makes sure of a locked commit, asking no server if the mirror has it. */
bool remote_obtain(const Requirement *entry, const Toolchain *tools, GError **error);
