/* What `serve` and `nightly` are told on the command line. */
#pragma once

#include "pins/toolchain.h"

#define DEFAULT_PORT 8642

typedef struct {
    char *state;       /* absolute */
    char *targets;     /* NULL: the targets that are compiled in */
    char *pins, *gaps; /* NULL: as `run` has them */
    ToolchainOptions toolchain;
    int keep, keep_files; /* how many jobs stay in the history, and how many keep their files */
    char *bind;
    int port;
    GStrv hosts, owners, folders; /* further names of this server; where a job's code may come from */
} Settings;

#define SETTINGS_INIT                                         \
    {                                                         \
        .keep = 1000, .keep_files = 100, .port = DEFAULT_PORT \
    }

/* Tables of options that fill the settings; free them with g_free. */
GOptionEntry *settings_options(Settings *settings);
GOptionEntry *settings_server_options(Settings *settings);

/* Checks the values, and fills in the defaults. */
bool settings_settle(Settings *settings, GError **error);

void settings_clear(Settings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)

/* Adds NAME=VALUE as one word, so that no value is read as an option. A NULL value adds nothing. */
void add_option(GStrvBuilder *words, const char *name, const char *value);

void add_toolchain_options(GStrvBuilder *words, const Settings *settings);

/* The options that every run of the daemon shares, writing into `out` and reporting to `progress` if given.
 */
void add_run_options(GStrvBuilder *words, const Settings *settings, const char *out, const char *progress);
