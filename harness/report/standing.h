/* How packages stand in a run. Each function appends to `out`. */
#pragma once

#include "report/text.h"

/* Whole lines of plain text: the answer to "does it conform?", its totals, and what keeps the answer open. */
void put_standing(GString *out, const json_t *results, const char *package);

/* The same for each package that --package named, in plain text and in Markdown. */
void put_chosen_standings(GString *out, const json_t *results);
void put_markdown_standings(GString *out, const json_t *results);

/* Markdown, with a line for each package of the run. */
void put_package_table(GString *out, const json_t *results);
