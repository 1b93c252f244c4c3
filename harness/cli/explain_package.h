/* What is a package's, and how it stood in a run. */
#pragma once

#include "matrix/gaps.h"

/* `rows` are its own. `results_path` may be NULL: then the last run's results serve, if there are any. */
bool explain_package(GString *out, const char *package, const json_t *rows, const Gaps *gaps,
                     const char *results_path, GError **error);
