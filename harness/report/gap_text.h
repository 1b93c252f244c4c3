/* Known gaps in plain text. Each function appends to `out`. */
#pragma once

#include "matrix/gaps.h"
#include "report/text.h"

/* A new array of the gaps of a package and of an impact, the gravest first. Either may be NULL. */
json_t *gaps_listed(const Gaps *gaps, const char *package, const char *impact);

/* A line for each. */
void put_gap_lines(GString *out, const char *indent, const json_t *listed, bool with_package);

/* All that is recorded of one. */
void put_gap_in_full(GString *out, const json_t *gap);

/* A new array of the clauses that a gap names. */
json_t *gap_clauses(const json_t *gap);
