/* A folder of the user's, as a commit in the store. The folder is only read. */
#pragma once

#include "pins/toolchain.h"

/* Its tracked files as they are now, and those others that pins/untracked.h takes for source; it names both
 * kinds. That is its HEAD if nothing was edited, else a new commit on top of that, and then `edited` is set.
 * A folder that is no checkout gives a commit with no history. */
char *checkout_commit(const char *folder, bool *edited, const Toolchain *tools, GError **error);
