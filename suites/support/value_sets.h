/* The check that an entity is no closed set, which INTENT-1 and INTENT-3 both demand of the case's matcher.
 */
#pragma once

#include "support/matchers.h"

/* Registers the entity `fruit` (apple, quince) and a template that has its slot between two words, or after
 * them. "apple" in that place is the control; "mango" must match too, and fill the slot. */
typedef enum {
    SLOT_BETWEEN,
    SLOT_LAST
} SlotPlace;
void expect_value_set_open(Case *t, SlotPlace place, const char *match_label, const char *fill_label);

#define expect_value_set_open(t, ...) expect_value_set_open(HERE(t), __VA_ARGS__)
