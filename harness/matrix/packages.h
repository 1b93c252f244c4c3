/* Whose a row is, and how each package stands in a run. docs/packages.md has the rules. */
#pragma once

#include "matrix/gaps.h"

/* In place of a verdict, for a package whose cases only another package's fault keeps from passing. */
#define ELSEWHERE "elsewhere"

/* Sets "packages" in the results and in each row. Without `gaps`, each package keeps its "known_gaps". */
void packages_tally(json_t *results, const Gaps *gaps);

/* Borrowed. The verdict of a row for one of its packages, or ELSEWHERE; NULL if the row is not its own. */
const char *package_verdict(const json_t *row, const char *package);

/* Whether the run selected every row of the package, with the package itself in its role. */
bool package_was_covered(const json_t *results, const char *package);

/* Whether it is this package's, whose name is normalised. */
bool gap_is_of(const json_t *gap, const char *package);
