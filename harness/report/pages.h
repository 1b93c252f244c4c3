/* The generated pages of docs/. They depend on nothing that differs between two runs of one lock. */
#pragma once

#include "matrix/gaps.h"

/* docs/coverage.md, from the results of a full run. */
char *coverage_page(const json_t *results);

/* docs/known-gaps.md */
char *known_gaps_page(const Gaps *gaps);
