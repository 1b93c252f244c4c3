/* The Python and the uv that resolve, build and install, and the place where they say what they are doing. */
#pragma once

#include "base/process.h"

#define OLDEST_PYTHON "3.10"

/* One line of text, without a newline. */
typedef void (*ToolchainProgress)(const char *line, void *data);

typedef struct {
    char *python;         /* the base interpreter's real path */
    char *python_version; /* 3.11.2 */
    char *python_series;  /* 3.11 */
    char *uv;             /* installed into the cache by the first toolchain_uv */
    ToolchainProgress progress;
    void *progress_data;
} Toolchain;

/* `python` NULL: the system's, 3.10 or later. `progress` NULL: lines go to stderr. */
Toolchain *toolchain_new(const char *python, ToolchainProgress progress, void *data, GError **error);
void toolchain_free(Toolchain *tools);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

void toolchain_say(const Toolchain *tools, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Runs uv in `folder`. As with process_run, an exit code is not an error. */
bool toolchain_uv(const Toolchain *tools, const char *folder, const char *const *arguments,
                  ProcessOutput *output, GError **error);

/* Runs a program in `folder`. An exit code is trouble: "cannot PURPOSE", and the end of what it printed. */
bool toolchain_run(const char *purpose, const char *folder, const char *const *argv, GError **error);

/* The same for uv. */
bool toolchain_uv_must(const Toolchain *tools, const char *purpose, const char *folder,
                       const char *const *arguments, GError **error);

/* Does nothing if it is there. */
bool toolchain_install_uv(const Toolchain *tools, GError **error);
