/* How rows, suites and known gaps refer to each other. `suites` is [{"clause", "file", "line"}]. */
#pragma once

#include "matrix/gaps.h"

/* Appends a line to `out` for each broken link, and gives their number. */
unsigned links_check(const json_t *rows, const json_t *suites, const Gaps *gaps, GString *out);

/* The same for workarounds, [{"gap", "file", "line"}], each of which must name a gap of kind `race`; and for
 * such gaps, each of which must be named by one or say where it raises. */
unsigned links_check_races(const json_t *workarounds, const Gaps *gaps, GString *out);

/* A new reference: {CLAUSE: [a line for its suite, and one for each of its gaps]}. */
json_t *links_describe(const json_t *rows, const json_t *suites, const Gaps *gaps);
