/* Intent context as a client sends it. `entries` is the JSON of an intent_context. */
#pragma once

#include "support/carrier.h"
#include "support/declarations.h"

const char *with_entries(Case *t, const char *entries); /* a session, or a pattern for one */

/* `expect_match`, with a pattern for the entries. */
#define expect_entries(t, label, frame, pattern) expect_session(t, label, frame, with_entries(t, pattern))

/* A session with one flag under this key. */
const char *with_flag(Case *t, const char *key);

/* Registers "$skill:go" for "$word $word2" with these gates, and waits until it matches with `open`. */
void register_gated(Case *t, const char *gates, const char *open);

/* Says that phrase with this session. The engine is asked by itself too, since core prunes and gates as well.
 */
void expect_open(Case *t, const char *label, const char *session);
void expect_shut(Case *t, const char *label, const char *session);

/* Registers "$skill:go" with a slot or vocabulary for a person. "$word $word2" leaves it out, and "$word
 * $word_ann $word3" fills it. If it is `required`, a keyword intent cannot match without it. Its name is
 * $plain_slot, since a shared entry is offered to every intent that has a slot of that name, other cases'
 * too.
 */
void register_with_person(Case *t, bool required);

#define expect_open(t, ...) expect_open(HERE(t), __VA_ARGS__)
#define expect_shut(t, ...) expect_shut(HERE(t), __VA_ARGS__)
