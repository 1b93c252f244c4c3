/* Turns in which core polls the subject and then hands it the utterance, and searches for media. */
#pragma once

#include "subjects/turns.h"

#define POLL_SECONDS 0.5 /* core's window */

typedef enum {
    FALLBACK_SKILL,
    CONVERSING_SKILL,
    QUERY_SKILL,
    MEDIA_SKILL,
    STOPPABLE_SKILL
} SkillKind;

bool subject_is_of(Case *t, SkillKind kind);

/* Each is play_turn's account, and:
 *   polled    core has asked       reply    the data of the skill's pong, or of its last word on a query
 *   late      after the window     early    what it said before that reply
 *   taken_up  its handler was called        astray   it spoke in another session, and did so again
 *   after     the intent whose session it goes on with; absent in a session that is new to the skill
 * A search has "results" too. */
json_t *play_rounds(Case *t, const json_t *account, SkillKind kind, const json_t *turns);

/* The first exception that came up through a function of workshop's whose name matches. */
const json_t *exception_through(const json_t *round, const char *functions);

/* At this method of the subject's, or else at its class. `round` may be NULL. */
Defect at_method(Case *t, const char *method, const json_t *round, const char *seen, const char *expected);
