/* A Python environment that holds exactly one lock. It lives in the cache, is shared by all runs of that
 * lock, and its files are hard links into uv's cache: never change it. */
#pragma once

#include "base/json.h"
#include "pins/lock.h"
#include "pins/toolchain.h"

typedef struct {
    char *folder;
    char *python;
    char *python_version;
    char *site_packages;
    char *uv;
    json_t *pins;     /* what is installed: {NAME: {"version", "commit"}}, by normalised name */
    json_t *contents; /* a digest of each top-level module, and under "" one of all else */
} Environment;

/* Finds the environment, or builds it; anew if a file has come, gone or changed. */
Environment *environment_prepare(const Lock *lock, const Toolchain *tools, GError **error);
void environment_free(Environment *environment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Environment, environment_free)

/* The name may be spelt in any way. */
bool environment_holds(const Environment *environment, const char *package);
