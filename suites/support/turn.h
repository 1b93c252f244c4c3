/* Turns: an utterance, the pipeline puppets' claims, and handlers that the suite poses.
 *
 * Core always has the pipeline puppets `first`, `second`, `third` and `tiered` (match_high, match_medium and
 * match_low). Its default pipeline is third, second. */
#pragma once

#include "support/dialect.h"

typedef Scope Turn;

/* An utterance in en-US. `session` (may be NULL) is merged into a session whose id is $session. */
Turn *say(Case *t, const char *utterance, const char *session);

/* The same with any payload and context, as `emit` takes them. */
Turn *say_with(Case *t, const char *data, const char *context);

/* Answers a `match` call with a Match for "SKILL:INTENT", with no slots, won by the first utterance. */
void claim(Case *t, Call *call, const char *dispatch_topic);

/* The same with `fields`, J(...) or PY(...), merged over IntentHandlerMatch's: match_data (the slots),
 * skill_id, utterance and updated_session (see `edited_session`). */
void claim_with(Case *t, Call *call, const char *dispatch_topic, const char *fields);

/* That Match as a Python expression, for `always_answer`. It works only in a `match` call. */
const char *match_of(Case *t, const char *dispatch_topic, const char *fields);

/* {"updated_session": ...}: a new Session, made of the call's own with `changes` in place of its members. */
const char *edited_session(Case *t, const Call *call, const char *changes);

/* A turn through `first`, which claims it for `dispatch_topic`; the dispatch is a control. */
const Frame *dispatch_to(Case *t, Turn **turn, const char *dispatch_topic, const char *session);

/* A posed handler's end. `changes` (may be NULL) is merged into the dispatch's context: the handler's writes.
 */
void complete_handler(Case *t, const Frame *dispatch, const char *changes);
void fail_handler(Case *t, const Frame *dispatch, const char *exception);

/* Completes whatever the turn has dispatched, and waits for the end marker, which may be missing. */
const Frame *finish_turn(Case *t, const Turn *turn);

/* Keeps `finish_turn` from completing "SKILL:NAME". Core would take the real handler's own report, which
 * comes later, for the end of that skill's next turn. */
void leave_to_real_handler(Case *t, const char *intent);

/* The control that a turn ran to its end with no match. Gives the unmatched event. */
const Frame *given_unmatched(Case *t, const Turn *turn);

/* The session in a frame's context, as a template: what a client sends with its next utterance. */
const char *session_of(Case *t, const Frame *frame);

/* Core with the transformer puppets `utterance-a`, `metadata-a` and `intent-a`. A case's `transform` calls
 * pass through unless it takes them; an intent transformer's call is the case's if the Match holds its nonce.
 */
extern const Profile with_transformers;
