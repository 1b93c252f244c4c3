/* Turns with somebody's skill, in which the harness is the user and the loudspeaker. */
#pragma once

#include "subjects/loading.h"

typedef struct {
    const char *said, *lang;
    const json_t *stages;
    const json_t *session; /* NULL, or one to go on with */
    bool stops;            /* at its first question, in the place of an answer */
} Request;

/* Says it, answers the skill's questions, and stops a handler that takes long. Gives an account:
 *   said, lang, tag, session (the last one seen)      intent (the topic that was dispatched, or null)
 *   speech  [{"text", "dialog", "session", "late" (well after a stop)}]         facts, from
 * conform_witness.py failed (its handler reported an error), stopped, fatal               stuck (the
 * stack of one that did not end) asked, answered, taken: how many questions it put, how many answers were
 * said, and how many it received */
json_t *play_turn(Case *t, const json_t *account, Request request);

/* What core would dispatch, with no handler run: {"intent_name", "skill_id", "intent_service"}, or NULL.
 * `session` may be NULL. */
const json_t *winner_for(Case *t, const char *said, const char *lang, const json_t *stages,
                         const json_t *session);

/* pl-PL "która godzina", of anything that has `said` and `lang`. */
const char *as_said(Case *t, const json_t *turn);

/* Whether a thread with this stack is waiting for an answer on the bus. */
bool waits_for_service(const json_t *stack);

/* What is wrong with one of a turn's `speech`, or NULL. `files` are those of its language. */
const char *fault_in_speech(Case *t, const json_t *speech, const json_t *files);
