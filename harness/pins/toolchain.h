/* The Python and the uv that resolve, build and install, the sandbox that they have, and the place where they
 * say what they are doing. */
#pragma once

#include "base/process.h"
#include "sandbox/means.h"

#define OLDEST_PYTHON "3.10"

/* One line of text, without a newline. */
typedef void (*ToolchainProgress)(const char *line, void *data);

/* What the command line says. Declare it g_auto. */
typedef struct {
    char *python; /* NULL: the system's */
    GStrv allow_read;
    gboolean no_sandbox;
} ToolchainOptions;

/* The rows of an option table for the last two. */
#define SANDBOX_OPTIONS(options)                                            \
    {"allow-read",                                                          \
     0,                                                                     \
     0,                                                                     \
     G_OPTION_ARG_FILENAME_ARRAY,                                           \
     &(options)->allow_read,                                                \
     "Let builds and services read this file or folder",                    \
     "PATH"},                                                               \
    {                                                                       \
        "no-sandbox", 0, 0, G_OPTION_ARG_NONE, &(options)->no_sandbox,      \
            "Let builds and services read and write all that you can", NULL \
    }

bool toolchain_options_check(const ToolchainOptions *options, GError **error);
void toolchain_options_clear(ToolchainOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolchainOptions, toolchain_options_clear)

typedef struct {
    char *python;         /* the base interpreter's real path */
    char *python_version; /* 3.11.2 */
    char *python_series;  /* 3.11 */
    char *uv;             /* installed into the cache by toolchain_install_uv */
    Means means;
    bool no_sandbox;
    json_t *readable; /* what every build and service may read: those two, and the paths of --allow-read */
    json_t *index;    /* empty until pins/uv.c has read the user's settings */
    /* NULL, or a list of the caller's: then a repository that cannot be fetched is taken as it was last
     * fetched, with a warning here. */
    json_t *stale;
    ToolchainProgress progress;
    void *progress_data;
} Toolchain;

/* `progress` NULL: lines go to stderr. */
Toolchain *toolchain_new(const ToolchainOptions *options, ToolchainProgress progress, void *data,
                         GError **error);
void toolchain_free(Toolchain *tools);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

void toolchain_say(const Toolchain *tools, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Call it before code from outside the lock can run. It is refused where files cannot be protected. */
bool toolchain_admit(const Toolchain *tools, const char *what, GError **error);

/* The user's variables, but for those that would change what Python, pip or uv install. */
GStrv toolchain_variables(void);

/* An exit code is trouble: "cannot PURPOSE", and the end of what the program printed. */
bool toolchain_succeeded(const ProcessOutput *output, const char *purpose, GError **error);

/* Runs a program that is trusted. `printed`, if given, receives its output. */
bool toolchain_run(const char *purpose, const char *const *argv, char **printed, GError **error);

/* The same for a script of pins/assets/, with one or two arguments. */
bool toolchain_script(const Toolchain *tools, const char *purpose, const char *script, const char *first,
                      const char *second, char **printed, GError **error);

/* These do nothing if it is there. The second gives the folder that holds tomli, which only 3.10 needs. */
bool toolchain_install_uv(const Toolchain *tools, GError **error);
char *toolchain_install_tomli(const Toolchain *tools, GError **error);
