/* Names that a person types. */
#pragma once

#include <stddef.h>

/* As pip compares them (PEP 503). Free it with g_free. */
char *package_normalise(const char *name);

#define LONGEST_COMPARED 120

/* The edits between `a` and the first `b_length` bytes of `b`, at most LONGEST_COMPARED, in any letter case.
 */
size_t edit_distance(const char *a, const char *b, size_t b_length);

/* Borrowed. The one of `names`, which end in NULL, that was probably meant; NULL if none is near. */
const char *nearest_name(const char *typed, const char *const *names);
