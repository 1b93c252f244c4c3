/* What holds of every contest. */
#include "support/turn_rules.h"

#define PING "ovos.common_query.ping"
#define PONG "ovos.common_query.pong"
#define REQUEST "ovos.common_query.request"
#define RESPONSE "ovos.common_query.response"
#define MOST_CLAIMANTS 256
#define QUESTION J({"utterance": "why", "skill_id": "s"})
#define CAN_ANSWER J({"utterance": "why", "skill_id": "s", "can_answer": true})

/* The legacy plugin uses the poll's two topics to find skills, outside any turn and with no question. */
static bool is_roll_call(Watch *w, const Heard *frame)
{
    return !turn_facts(w)->identified && !*field(frame->data, "utterance");
}

/* Notes the question, or judges the echo of it. */
static void rule_echoes(Watch *w, const Heard *frame, bool asks)
{
    const char *asked = json_text_at(turn_state(w), "utterance");
    if (asks) {
        note_ping(w, frame, true);
        /* A contest may be run again, and then it is not known which question is answered. */
        if (asked && !field_is(frame->data, "utterance", asked))
            json_object_set_new(turn_state(w), "several", json_true());
        json_object_set_new(turn_state(w), "utterance", json_string(field(frame->data, "utterance")));
        return;
    }
    rule_answers_ping(w, frame);
    if (asked && turn_facts(w)->identified && !json_object_get(turn_state(w), "several"))
        rule_holds_if(w, field_is(frame->data, "utterance", asked), "the utterance that was asked",
                      "another utterance");
}

MONITOR("COMMON-QUERY-1/6.1/ping", .label = "each ping has its question", .topics = PING,
        .passes = "[" IN_TURN(PING, QUESTION, "") "]", .fails = "[" EVENT(PING) "]")
{
    if (!is_roll_call(w, frame))
        rule_pattern(w, J({"data": {"utterance": "@text"}}));
}

MONITOR("COMMON-QUERY-1/6.2/pong", .label = "each pong answers its ping with an id and a boolean",
        .topics = PING "|" PONG,
        .passes = "[" IN_TURN(PING, QUESTION, ASKED) "," IN_TURN(PONG, CAN_ANSWER, ANSWERED) "]",
        .fails = "[" IN_TURN(PING, J({"utterance": "who"}), "") "," IN_TURN(PONG, CAN_ANSWER, "") "]")
{
    if (is_roll_call(w, frame))
        return;
    rule_echoes(w, frame, is_on(frame, PING));
    if (is_on(frame, PONG))
        rule_pattern(w, J({"data": {"utterance": "@string", "skill_id": "@text", "can_answer": "@boolean",
                                    "latency_ms": {"@either": ["@absent", "@number"]}}}));
}

MONITOR("COMMON-QUERY-1/7.1/request-per-claimant", .label = "each request goes to a claimant",
        .topics = PING "|" PONG "|" REQUEST,
        .passes = "[" EVENT(PING) "," IN_TURN(PONG, CAN_ANSWER, "") "," IN_TURN(REQUEST, QUESTION, "") "]",
        .fails = "[" EVENT(PING) "," IN_TURN(REQUEST, QUESTION, "") "]")
{
    json_t *state = turn_state(w), *claimants = json_object_get(state, "claimants");
    const char *skill = field(frame->data, "skill_id");
    if (is_on(frame, PING) && !claimants && turn_facts(w)->identified) {
        json_object_set_new(state, "claimants", json_object());
    } else if (is_on(frame, PONG) && claimants && json_is_true(json_at(frame->data, "can_answer")) &&
               json_object_size(claimants) < MOST_CLAIMANTS) {
        json_object_set_new(claimants, skill, json_true());
    } else if (is_on(frame, REQUEST)) {
        rule_pattern(w, J({"data": {"utterance": "@text", "skill_id": "@text"}}));
        if (claimants && json_object_size(claimants) < MOST_CLAIMANTS)
            rule_holds_if(w, json_object_get(claimants, skill), "a skill that claimed",
                          "a skill that did not claim");
    }
}

MONITOR("COMMON-QUERY-1/7.1/response-topic", .label = "each response is a reply that echoes its request",
        .topics = REQUEST "|" RESPONSE,
        .passes = "[" IN_TURN(REQUEST, QUESTION, ASKED) "," IN_TURN(RESPONSE, QUESTION, ANSWERED) "]",
        .fails = "[" IN_TURN(REQUEST, QUESTION, ASKED) "," IN_TURN(RESPONSE, QUESTION, ASKED) "]")
{
    rule_echoes(w, frame, is_on(frame, REQUEST));
}

MONITOR("COMMON-QUERY-1/7.1/response-fields", .label = "each answer has an id and a confidence",
        .topics = RESPONSE, .passes = "[" IN_TURN(RESPONSE, QUESTION, "") "]",
        .fails = "[" IN_TURN(RESPONSE, J({"skill_id": "s", "answer": "so", "conf": 85}), "") "]")
{
    rule_pattern(w,
                 json_at(frame->data, "answer")
                     ? J({"data": {"skill_id": "@text", "answer": "@string", "conf": {"@between": [0, 1]}}})
                     : J({"data": {"skill_id": "@text"}}));
}
