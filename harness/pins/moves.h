/* What differs between two locks. */
#pragma once

#include "pins/lock.h"

/* Whether the package is at a lower (highest) version in `after`. */
bool moves_downgraded(const Lock *before, const Lock *after, const char *name);

/* One line for each package that came, went or moved, such as "ovos-utils 0.9.0 -> 0.8.4 (DOWNGRADE)".
 * `asked`, an array of Requirement or NULL, holds those that were meant to; the others are called forced. */
GStrv moves_describe(const Lock *before, const Lock *after, GPtrArray *asked);
