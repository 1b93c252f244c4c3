/* The files and the terminal text that describe a run. Each is a function of results.json. `comparison` is
 * NULL, or what matrix/compare.h gives with these results as the later run. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Writes results.json, junit.xml, summary.md and report.html. With a comparison, summary.md is about what
 * changed, fit to post on a pull request, and comparison.json is written too. */
bool report_write(const char *folder, const json_t *results, const json_t *comparison, GError **error);

/* The matrix, the failures in full, the slowest cases and a last line of totals. */
void report_print(FILE *stream, const json_t *results);

/* What got worse, by cause; then the comparison's other lists, and a last line. */
void report_print_comparison(FILE *stream, const json_t *results, const json_t *comparison);
