/* What changed beside the verdicts, from two runs' "stacks" and "shapes" (docs/results.md). Each gives a new
 * array, which is empty if either run has none. */
#pragma once

#include "base/json.h"

/* [{"package", "topic", "field" or null, "change": "gone", "added" or "retyped", "clause", "case"}], and for
 * "retyped" also "was" and "now". */
json_t *compare_wire(const json_t *before, const json_t *after);

/* [{"what", "was", "now", "unit"}] */
json_t *compare_cost(const json_t *before, const json_t *after);
