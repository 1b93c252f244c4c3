/* A real ovos-workshop skill, $skill, on the other side of a poll. Suites that use these need CORE | SKILLS.
 */
#pragma once

#include "support/fallback.h"
#include "support/skill.h"

/* Selects the calls of $skill's stop hook for $session; another case's global stop calls it too. */
#define STOP_OF_SKILL "$skill.stop_session" J({"data": {"session": {"session_id": "$session"}}})

/* Each makes $skill, whose hook for the ping (can_stop, can_converse or can_answer) claims; `always_answer`
 * changes that. The calls of its handler (stop_session, converse or fallback) wait until they are taken. A
 * fallback skill is in every session's pool, so its case must run alone. */
void make_stoppable_skill(Case *t);
void make_conversing_skill(Case *t);
void make_fallback_skill(Case *t);

/* For a case that makes a fallback skill in its own way, before it does so. */
void await_departures(Case *t);

/* Says the protocol's utterance with $skill as the candidate, and gives its pong, which is a control. */
const Frame *poll_real_skill(Case *t, const PollProtocol *protocol, Turn **turn);

/* The same, and then the control that it wins. Gives its handler's open call. */
Call *let_real_skill_win(Case *t, const PollProtocol *protocol, Turn **turn);

/* A handler of $skill that is inside get_response. `await_python` on the call gives the answer. */
typedef struct {
    Turn *turn;
    Call *handler;
    const Frame *dispatch, *waiting;
    double asked_at;
} OpenQuestion;

/* Gives $skill the intent `ask`, whose calls wait until they are taken. */
void teach_to_ask(Case *t);

/* Dispatches `ask` in `session` (may be NULL); the handler speaks $word_question and waits. */
OpenQuestion *pose_question(Case *t, const char *session);

/* The same, where the handler asks by running `source`. */
OpenQuestion *pose_question_by(Case *t, const char *session, const char *source);

/* What get_response gives. One that is not answered goes on waiting; one that gave up voids the attempt. */
const Frame *answer_received(Case *t, const OpenQuestion *question);

/* Makes the skill, has it ask, answers it, and lets its handler return. That the asking turn ends once is an
 * expectation with this label. Gives the answer's turn. */
Turn *real_response_turn(Case *t, const char *label);
#define real_response_turn(t, ...) real_response_turn(HERE(t), __VA_ARGS__)
