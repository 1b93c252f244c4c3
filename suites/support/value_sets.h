/* The check that an entity is no closed set, which INTENT-1 and INTENT-3 both demand of the case's matcher.
 */
#pragma once

#include "support/matchers.h"

/* `shape` is a template made of $word_a, $word_b and $slot. A listed value in that place is the control. */
void expect_value_set_open(Case *t, const char *shape, const char *match_label, const char *fill_label);

#define expect_value_set_open(t, ...) expect_value_set_open(HERE(t), __VA_ARGS__)
