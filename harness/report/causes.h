/* Rows that need attention, grouped by what they have in common. A cause is
 *
 *   {"text", "word": a verdict or a comparison's class, "ids": [ID...], "row": the first of them,
 *    "fault": its finding or failed control, if any, "list": the list of the row that holds that}
 *
 * A row with several causes is in each. The first cause has the most rows, and each next one the most that
 * no earlier one has. Results are new arrays, which share values with the arguments. */
#pragma once

#include "base/json.h"

/* What no known gap explains in these rows, and the gaps that have closed. Errors are left out. */
json_t *causes_of_rows(const json_t *rows);

/* The same for one class of a comparison, whose changes stand for the rows. */
json_t *causes_of_changes(const json_t *comparison, const char *class);
