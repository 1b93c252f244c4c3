/* Packages and gaps as a user names them, before any run. */
#pragma once

#include "matrix/gaps.h"

/* A new reference: {PACKAGE: [row...]}. A row is a package's if it plays its role in a case, or one of its
 * gaps names it. A package whose only gaps are races is there with no row. */
json_t *owners_of_rows(const json_t *catalogue, const Gaps *gaps);

/* The normalised name, which the caller frees. One that is not among `owners` is bad input. */
char *owner_named(const json_t *owners, const char *typed, GError **error);

/* Borrowed. An id that no gap has is bad input. */
json_t *gap_named(const Gaps *gaps, const char *typed, GError **error);

/* Borrowed. The key of the object that was probably meant, or NULL. */
const char *nearest_key(const json_t *object, const char *typed);

/* Keeps those of `rows` that are one of the packages', and gives a new array of their normalised names. */
json_t *owners_select(json_t *rows, const char *const *typed, const Gaps *gaps, GError **error);
