/* What changed between two runs. Known gaps play no part. A comparison is
 *
 *   {"worse": [CHANGE...], "better": [CHANGE...], "unjudged": [CHANGE...],
 *    "compared": rows that the later run judged, "left_out": rows that only one run asked for,
 *    "pins": [{"name", "from", "to"}]}        "from" or "to" is null for a pin that came or went
 *   CHANGE = {"id", "level", "summary", "from": VERDICT or "new", "to": VERDICT or "gone", "why": [TEXT...],
 *             "findings": [the findings that are new, or that are gone]} */
#pragma once

#include "matrix/results.h"

/* A row that one of the runs did not ask for (by its "selectors", "tier" or "shard") is left out. */
json_t *compare_results(const json_t *before, const json_t *after);

/* 1 if a row got worse; else 3 if one could not be judged, or if none was compared; else 0. */
ExitCode compare_exit_code(const json_t *comparison);

/* The ids of the gaps that showed in `before`, each of whose findings and failed controls held in `after`. */
json_t *compare_closed_gaps(const json_t *before, const json_t *after);
