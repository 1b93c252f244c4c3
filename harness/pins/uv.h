/* Runs uv, with the user's package index and none of their other settings. As with process_run, an exit code
 * is not an error. */
#pragma once

#include "pins/cache.h"
#include "pins/toolchain.h"

/* The user's index, as a text to tell one from another by. It may hold passwords. Borrowed. */
const char *uv_index(const Toolchain *tools, GError **error);

/* With the shared cache. It must run no package's code: pass --no-build, and name no Python of an environment
 * that holds packages. */
bool uv_trusted(const Toolchain *tools, const Scratch *scratch, const char *const *arguments,
                ProcessOutput *output, GError **error);

/* In the sandbox, with a cache and a home of its own in `scratch`, which is all that it can write. It may
 * also read `readable`, if given. Take what it leaves there with scratch_find. */
bool uv_confined(const Toolchain *tools, const Scratch *scratch, const char *readable,
                 const char *const *arguments, ProcessOutput *output, GError **error);
