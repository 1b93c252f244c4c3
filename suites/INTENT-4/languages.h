/* Cases for a clause of which a part needs two languages. */
#pragma once

#include "support/matchers.h"

/* All matchers, and padacioso again for the part that needs only one: its early releases hold an intent in
 * one language at a time, which blocks their other case. */
extern const Matcher matchers_by_languages[4];
bool in_two_languages(Case *t);
