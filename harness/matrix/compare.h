/* What changed between two runs, check by check; docs/results.md has the classes. A comparison is
 *
 *   {"worse", "changed", "new", "better", "unjudged": [CHANGE...],      a row may be in several
 *    "wire", "cost": as matrix/compare_stacks.h has them,
 *    "compared": rows that the later run judged, "left_out": rows that only one run asked for,
 *    "pins": [{"name", "from", "to"}], "strict"}       "from" or "to" is null for a pin that came or went
 *   CHANGE = {"id", "level", "summary", "from": VERDICT or "new", "to": VERDICT or "gone", "why": [TEXT...],
 *             "findings": [each with "was", or if it is gone with "now"], "cases": [{"case", "bridge"}],
 *             "cause": what the rows that are worse are grouped by,
 *             "unexplained": true in a new row that the earlier run did not ask for} */
#pragma once

#include "matrix/results.h"

/* Known gaps play a part only in a row that the earlier run did not ask for (by its "selectors", "tier" or
 * "shard"). */
json_t *compare_results(const json_t *before, const json_t *after, bool strict);

/* Whether it holds a row that is worse or unexplained; or, if strict, any change but for the better. */
bool compare_fails(const json_t *comparison);

/* 1 if it fails; else 3 if a row could not be judged, or if none was compared; else 0. */
ExitCode compare_exit_code(const json_t *comparison);

/* Whether a comparison shows this very change as worse, and not merely some other in its row. */
bool compare_shows(const json_t *comparison, const json_t *change);

/* The ids of the gaps that showed in `before`, each of whose findings and failed controls held in `after`. */
json_t *compare_closed_gaps(const json_t *before, const json_t *after);
