/* What holds of every stop poll and every stop. */
#include "support/turn_rules.h"

#define PING "ovos.stop.ping"
#define PONG "ovos.stop.pong"
#define BROADCAST "ovos.stop"
#define CAN_STOP J({"skill_id": "s", "can_handle": true})
#define ACTIVE(id) WITH("session" : {"active_handlers" : [ {"skill_id" : id} ]})

MONITOR("STOP-1/3.1/one-broadcast", .label = "no global stop is broadcast twice",
        .topics = DISPATCHES "|" BROADCAST,
        .passes = "[" DISPATCH("global_stop", "{}", "") "," EVENT(BROADCAST) "]",
        .fails = "[" DISPATCH("global_stop", "{}", "") "," EVENT(BROADCAST) "," EVENT(BROADCAST) "]")
{
    json_t *state = turn_state(w);
    if (dispatched_claim(w, frame, "global_stop")) {
        json_object_set_new(state, "stopping", json_true());
    } else if (is_on(frame, BROADCAST) && !frame->legacy && turn_facts(w)->identified &&
               json_object_get(state, "stopping")) {
        rule_holds_if(w, !json_object_get(state, "sent"), "one broadcast", "a second broadcast");
        json_object_set_new(state, "sent", json_true());
    }
}

MONITOR("STOP-1/4.1/one-target", .label = "no turn stops two skills", .topics = DISPATCHES,
        .passes = "[" DISPATCH("stop", "{}", "") "]",
        .fails = "[" DISPATCH("stop", "{}", "") "," EVENT("t:stop") "]")
{
    const json_t *claim = turn_claim(w, frame);
    /* Legacy topics end so too, but none of them has a skill in front. */
    if (turn_facts(w)->identified && field_is(claim, "intent_name", "stop") &&
        g_str_has_suffix(frame->type, ":stop") &&
        !g_strv_contains(NAMES("ocp:stop", "recognizer_loop:stop"), frame->type))
        rule_holds_if(w, field_is(claim, "topic", frame->type), "one target", "a second target");
}

MONITOR("STOP-1/4.2/ping-is-a-reply", .label = "each ping is a reply to its utterance",
        .topics = ENTRY "|" PING, .passes = "[" SPOKEN "," IN_TURN(PING, "{}", ANSWERED) "]",
        .fails = "[" SPOKEN "," IN_TURN(PING, "{}", ASKED) "]")
{
    rule_replies_to_entry(w, frame);
}

MONITOR("STOP-1/4.2/pong-is-a-reply", .label = "each pong answers its ping with an id and a boolean",
        .topics = PONG "|*.stop.ping",
        .passes = "[" IN_TURN(PING, "{}", ASKED) "," IN_TURN(PONG, CAN_STOP, ANSWERED) "]",
        .fails = "[" IN_TURN(PING, "{}", ASKED) "," IN_TURN(PONG, CAN_STOP, ASKED) "]")
{
    if (!is_on(frame, PONG)) {
        note_ping(w, frame, is_on(frame, PING));
        return;
    }
    rule_pattern(w, frame->legacy ? J({"data": {"skill_id": "@text"}})
                                  : J({"data": {"skill_id": "@text", "can_handle": "@boolean"}}));
    rule_answers_ping(w, frame);
}

/* A skill may have an intent of that name too. */
static bool is_global_stop(Watch *w, const Heard *frame)
{
    const json_t *claim = dispatched_claim(w, frame, "global_stop");
    return claim && field_is(claim, "pipeline_id", field(claim, "skill_id"));
}

#define GLOBAL_STOP(context)                                                                     \
    IN_TURN(MATCHED, J({"skill_id": "p", "intent_name": "global_stop", "pipeline_id": "p"}), "") \
    "," IN_TURN("p:global_stop", "{}", context)

MONITOR("STOP-1/5.2/session-is-cleaned", .label = "each global stop leaves no skill active or waiting",
        .topics = DISPATCHES, .passes = "[" GLOBAL_STOP(ACTIVE("p")) "]",
        .fails = "[" GLOBAL_STOP(ACTIVE("s")) "]")
{
    if (!is_global_stop(w, frame))
        return;
    const char *plugin = field(turn_claim(w, frame), "skill_id");
    for (const char *const *list = NAMES("active_handlers", "converse_handlers"); *list; list++)
        EACH_ITEM (handler, json_at(frame->session, *list))
            if (!field_is(handler, "skill_id", plugin))
                rule_broken(w, "the plugin alone", worded(w, "a skill in %s", *list));
    rule_holds_if(w, !json_is_object(json_at(frame->session, "response_mode")), "no response mode",
                  "a response mode");
}

MONITOR("STOP-1/5.3/handler-broadcasts", .label = "each global stop is broadcast",
        .topics = DISPATCHES "|" BROADCAST "|" HANDLER_COMPLETE,
        .passes = "[" SPOKEN "," GLOBAL_STOP("") "," EVENT(BROADCAST) "," EVENT(HANDLER_COMPLETE) "]",
        .fails = "[" SPOKEN "," GLOBAL_STOP("") "," EVENT(HANDLER_COMPLETE) "]")
{
    json_t *state = turn_state(w);
    if (is_global_stop(w, frame))
        json_object_set_new(state, "stopping", json_true());
    else if (is_on(frame, BROADCAST))
        json_object_set_new(state, "sent", json_true());
    else if (is_on(frame, HANDLER_COMPLETE) && turn_facts(w)->whole && json_object_get(state, "stopping"))
        rule_holds_if(w, json_object_get(state, "sent"), "ovos.stop before the handler's end",
                      "no broadcast");
}

MONITOR("STOP-1/6.1/response-mode-cleared", .label = "no stopped skill still awaits a response",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("stop", "{}",
                               WITH("session"
                                    : {"response_mode" : {"skill_id" : "t"}})) "]",
        .fails = "[" DISPATCH("stop", "{}",
                              WITH("session"
                                   : {"response_mode" : {"skill_id" : "s"}})) "]")
{
    const json_t *claim = dispatched_claim(w, frame, "stop");
    if (claim)
        rule_holds_if(w, !field_is(frame->session, "response_mode.skill_id", field(claim, "skill_id")),
                      "no response mode of the target", "the target holds it");
}

MONITOR("STOP-1/6.2/only-the-target-is-drained", .label = "no stopped skill is still active",
        .topics = PING "|" DISPATCHES, .passes = "[" EVENT(PING) "," DISPATCH("stop", "{}", ACTIVE("t")) "]",
        .fails = "[" EVENT(PING) "," DISPATCH("stop", "{}", ACTIVE("s")) "]")
{
    /* The ping shows that the claim is a stop plugin's. */
    if (is_on(frame, PING))
        json_object_set_new(turn_state(w), "polled", json_true());
    const json_t *claim = dispatched_claim(w, frame, "stop");
    if (claim && json_object_get(turn_state(w), "polled"))
        rule_holds_if(w, !lists_handler(json_at(frame->session, "active_handlers"), field(claim, "skill_id")),
                      "active_handlers without the target", "the target is listed");
}
