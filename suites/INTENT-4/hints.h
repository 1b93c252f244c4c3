/* Seeing whether a matcher holds an entity. An entity is only a hint, so it shows only where it decides
 * between two readings of an utterance for the intent "$skill:pick". */
#pragma once

#include "support/matchers.h"

#define PICK_TEMPLATE J({"samples": ["$word_pick {head} $word_and {tail}"]})

/* The two values that {head} can take. With a value that is neither, the engine would have to guess. */
typedef struct {
    const char *hint, *rival;
} Heads;

/* Registers the intent, and the entity "$skill:head" with the hint: the reading that the engine would not
 * choose alone. An engine that hints do not move makes the case `absent`. */
Heads register_deciding_hint(Case *t);
void register_head(Case *t, const char *head); /* that entity again, with this one value */

/* Lets the matcher catch up, and tells whether it reads the utterance as this head says. */
#define DECIDES "the hint still decides"
#define LOST "the hint is lost"
const char *hint_state(Case *t, const char *head);
