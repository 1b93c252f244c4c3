/* The files and the terminal text that describe a run. Each is a function of results.json. `comparison` is
 * NULL, or what matrix/compare.h gives with these results as the later run. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Writes results.json, junit.xml, summary.md and report.html. With a comparison, summary.md is about what
 * changed, fit to post on a pull request, and comparison.json is written too. */
bool report_write(const char *folder, const json_t *results, const json_t *comparison, GError **error);

typedef struct {
    bool verbose;       /* every row and every failure, however long that is */
    const char *folder; /* where the reports are; may be NULL */
} Printing;

#define VERBOSE_OPTION(flag)                                                                       \
    {                                                                                              \
        "verbose", 0, 0, G_OPTION_ARG_NONE, flag, "List every row and every failure in full", NULL \
    }

/* Totals, the failures, and a last line. Failures that do not fit on a screen or two are grouped by cause. */
void report_print(FILE *stream, const json_t *results, Printing how);

/* What got worse, by cause; then the comparison's other lists, and a last line. It is shortened likewise. */
void report_print_comparison(FILE *stream, const json_t *results, const json_t *comparison, Printing how);
