/* Seeing whether a matcher holds an entity. An entity is only a hint, so it shows only where it decides
 * between two readings: the intent "$skill:pick" has the slots {head} and {tail}, and its utterance splits in
 * two ways. */
#pragma once

#include "support/matchers.h"

void register_hinted_intent(Case *t);

/* Registers the intent, and the entity "$skill:head" with the value $hint, which must turn the engine to the
 * reading that it would not choose alone. An engine that hints do not move makes the case `absent`.
 * $rival is the head of the other reading. With a value that is neither, the engine would have to guess. */
void register_telling_hint(Case *t);

/* Lets the matcher catch up, and then checks whether it reads the utterance as the hint says. */
void expect_hint(Case *t, const char *label, bool in_force);

/* The same, as a control that it no longer does. */
void given_hint_gone(Case *t);

/* Registers both heads, and then only the one that lost: an engine that keeps old values reads as before. */
void expect_values_replaced(Case *t, const char *label);
