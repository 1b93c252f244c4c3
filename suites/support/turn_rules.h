/* For monitors of dispatches and polls. These functions keep what they need in the monitor's own state. */
#pragma once

#include "support/monitor.h"

#define DISPATCHES MATCHED "|*:*"
#define TRIO HANDLER_START "|" HANDLER_COMPLETE "|" HANDLER_ERROR

/* For written traces: a frame of the turn "u", and skill "s" claiming and being dispatched an intent. */
#define IN_TURN(topic, data, context) \
    "{\"type\": \"" topic "\", \"data\": " data ", \"context\": {\"utterance_id\": \"u\"" context "}}"
#define EVENT(topic) IN_TURN(topic, "{}", "")
#define WITH(...) ", " #__VA_ARGS__
#define CLAIM(intent) \
    IN_TURN(MATCHED, "{\"skill_id\": \"s\", \"intent_name\": \"" intent "\", \"pipeline_id\": \"p\"}", "")
#define DISPATCH(intent, data, context) CLAIM(intent) "," IN_TURN("s:" intent, data, context)
#define ASKED WITH("source" : "a", "destination" : "b")
#define ANSWERED WITH("source" : "b", "destination" : "a")
#define SPOKEN "{\"type\": \"" ENTRY "\", \"context\": {\"source\": \"a\", \"destination\": \"b\"}}"

bool is_on(const Heard *frame, const char *topic);

/* The monitor must hear MATCHED. The payload of the turn's last one, with the bare name as "intent_name" and
 * SKILL:INTENT as "topic"; or NULL. */
const json_t *turn_claim(Watch *w, const Heard *frame);

/* The monitor must hear DISPATCHES. The claim, if this frame is its first dispatch, on SKILL:INTENT and,
 * unless that is NULL, for this intent. Many legacy topics have a colon too, so the topic alone does not
 * tell. */
const json_t *dispatched_claim(Watch *w, const Heard *frame, const char *intent);

/* Whether a list of handlers has an entry for the skill. */
bool lists_handler(const json_t *handlers, const char *skill_id);

/* Judges that the list has the skill at its head, with a time, and nowhere else. */
void rule_heads(Watch *w, const json_t *handlers, const char *skill_id);

/* The monitor must hear ENTRY, and call this for it too. Judges that the frame goes back to the speaker. */
void rule_replies_to_entry(Watch *w, const Heard *frame);

/* Notes a ping, for rule_answers_ping. `broadcast` is false for a legacy one that goes to a single skill. */
void note_ping(Watch *w, const Heard *frame, bool broadcast);

/* Judges that the frame is a reply to a ping of its turn. */
void rule_answers_ping(Watch *w, const Heard *frame);

/* Notes a pong. Anything but a plain false may have been taken for a claim. */
void note_pong(Watch *w, const Heard *frame, const char *flag);

/* Judges that the skill, which won the poll, did not only decline in it. */
void rule_winner_claimed(Watch *w, const char *skill_id);
