/* Finds the pin behind a regression: the rows that got worse are judged again on the earlier lock, first as
 * it was, then with the pins that moved, one at a time. */
#pragma once

#include "daemon/night.h"

/* Gives each of the comparison's "worse" a "blame": {"pin", "from", "to", "with": [the pins that it forced
 * to move], "bisect": a command}, or {"note": why no pin is named}. `baseline` has its lock's text as "lock".
 */
void blame_regressions(const Night *night, const json_t *target, const json_t *baseline, json_t *comparison);
