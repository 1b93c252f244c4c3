/* The targets file: what is judged each night, when, and who is told. docs/nightly.md describes it. */
#pragma once

#include "base/json.h"

/* `path` NULL: the file that is compiled in. Defaults are filled in, and a target's "lock" is absolute. */
json_t *targets_load(const char *path, GError **error);

/* The last moment, at or before `now`, when its zone's clocks showed `at`; 0 for "never". */
gint64 targets_last_night(const char *at, GDateTime *now);
