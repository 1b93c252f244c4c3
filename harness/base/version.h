/* Versions of Python packages (PEP 440). */
#pragma once

#include <stdbool.h>

bool version_valid(const char *version);

/* Negative, zero or positive. Text that is no version sorts before every version. */
int version_compare(const char *a, const char *b);

/* Tests comma-separated clauses such as ">=1.2,<2,!=1.5.*"; none at all admits everything. Pre-releases are
 * ordinary versions, so 2.0a1 satisfies "<2.0". False if the clauses are malformed. */
bool version_satisfies(const char *version, const char *specifiers, bool *satisfied);
