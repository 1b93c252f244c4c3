/* What holds of every converse poll, and of the two session fields. */
#include "support/turn_rules.h"

#define PING "ovos.converse.ping"
#define PONG "ovos.converse.pong"
#define CLAIMS J({"skill_id": "s", "result": true})
#define QUESTION J({"utterances": ["yes"], "lang": "en-US"})
#define OWNERS(...) WITH("session" : {"converse_handlers" : [__VA_ARGS__]})
#define CARRIERS ENTRY "|" MATCHED "|" SPEAK "|" END_MARKER

MONITOR("CONVERSE-1/2/fields-are-never-null", .label = "neither field is ever null", .topics = CARRIERS,
        .passes = "[" IN_TURN(END_MARKER, "{}", OWNERS()) "]",
        .fails = "[" IN_TURN(END_MARKER, "{}",
                             WITH("session"
                                  : {"response_mode" : null})) "]")
{
    for (const char *const *key = NAMES("converse_handlers", "response_mode"); *key; key++)
        if (json_object_get(frame->session, *key))
            rule_holds_if(w, !json_is_null(json_object_get(frame->session, *key)), "a value, or no key",
                          worded(w, "%s is null", *key));
}

MONITOR("CONVERSE-1/2.1/ids-have-no-colon", .label = "no listed id has a colon", .topics = CARRIERS,
        .passes = "[" IN_TURN(END_MARKER, "{}", OWNERS({"skill_id" : "a.b"})) "]",
        .fails = "[" IN_TURN(END_MARKER, "{}", OWNERS({"skill_id" : "a:b"})) "]")
{
    EACH_ITEM (owner, json_at(frame->session, "converse_handlers"))
        rule_holds_if(w, !strchr(field(owner, "skill_id"), ':'), "no colon", "an id with a colon");
}

MONITOR("CONVERSE-1/3.1/dispatch-stamps-its-owner", .label = "each dispatch makes its skill the first owner",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}", OWNERS({"skill_id" : "s", "activated_at" : 1})) "]",
        .fails = "[" DISPATCH("go", "{}", OWNERS({"skill_id" : "t"}, {"skill_id" : "s"})) "]")
{
    const json_t *claim = dispatched_claim(w, frame, NULL);
    /* The specs disagree on whether a global stop is stamped. */
    if (claim && !field_is(claim, "intent_name", "global_stop"))
        rule_heads(w, json_at(frame->session, "converse_handlers"), field(claim, "skill_id"));
}

MONITOR("CONVERSE-1/3.3/mutations-keep-the-invariants",
        .label = "no owner is listed twice after the transformers", .topics = PING,
        .passes = "[" IN_TURN(PING, "{}", OWNERS({"skill_id" : "s"}, {"skill_id" : "t"})) "]",
        .fails = "[" IN_TURN(PING, "{}", OWNERS({"skill_id" : "s"}, {"skill_id" : "s"})) "]")
{
    json_auto_t *seen = json_object();
    EACH_ITEM (owner, json_at(frame->session, "converse_handlers")) {
        rule_holds_if(w, !json_object_get(seen, field(owner, "skill_id")), "each owner once",
                      "an owner twice");
        json_object_set_new(seen, field(owner, "skill_id"), json_true());
    }
}

MONITOR("CONVERSE-1/4.2/one-broadcast-ping", .label = "each ping has candidates, and names none",
        .topics = PING, .passes = "[" IN_TURN(PING, QUESTION, OWNERS({"skill_id" : "s"})) "]",
        .fails = "[" IN_TURN(PING, QUESTION, OWNERS()) "]")
{
    rule_holds_if(w, field_size(frame->session, "converse_handlers"), "no ping for an empty list",
                  "a ping with no owner");
    rule_holds_if(w, !json_at(frame->data, "skill_id"), "no skill in the payload", "a skill_id");
}

MONITOR("CONVERSE-1/4.2/ping-is-a-reply", .label = "each ping replies with the candidates and the language",
        .topics = ENTRY "|" PING, .passes = "[" SPOKEN "," IN_TURN(PING, QUESTION, ANSWERED) "]",
        .fails = "[" SPOKEN "," IN_TURN(PING, QUESTION, ASKED) "]")
{
    rule_replies_to_entry(w, frame);
    if (is_on(frame, PING))
        rule_pattern(
            w, J({"data": {"utterances": {"@all": ["@array", {"@each": "@string"}]}, "lang": "@text"}}));
}

MONITOR("CONVERSE-1/4.2/unnamed-skill-is-silent", .label = "only listed skills pong", .topics = PING "|" PONG,
        .passes = "[" IN_TURN(PING, "{}", OWNERS({"skill_id" : "s"})) "," IN_TURN(PONG, CLAIMS, "") "]",
        .fails = "[" IN_TURN(PING, "{}", OWNERS({"skill_id" : "t"})) "," IN_TURN(PONG, CLAIMS, "") "]")
{
    const json_t *owners = json_object_get(turn_state(w), "owners");
    if (is_on(frame, PING))
        json_object_set_new(turn_state(w), "owners",
                            json_deep_copy(json_at(frame->session, "converse_handlers")) ?: json_array());
    else if (owners && turn_facts(w)->identified && *field(frame->data, "skill_id"))
        rule_holds_if(w, lists_handler(owners, field(frame->data, "skill_id")), "no pong",
                      "a pong from an unlisted skill");
}

MONITOR(
    "CONVERSE-1/4.2/pong-is-a-reply", .label = "each pong answers its ping with an id and a boolean",
    .topics = PING "|" PONG, .passes = "[" IN_TURN(PING, "{}", ASKED) "," IN_TURN(PONG, CLAIMS, ANSWERED) "]",
    .fails = "[" EVENT(PING) "," J({"type": "ovos.converse.pong", "data": {"skill_id": "s", "result": true}})
                             "]")
{
    if (is_on(frame, PING)) {
        note_ping(w, frame, true);
        return;
    }
    rule_pattern(
        w,
        J({"data": {"skill_id": "@text", "result": "@boolean", "error_code": {"@either": ["@absent", "@string"]}}}));
    rule_answers_ping(w, frame);
}

MONITOR("CONVERSE-1/4.4/codes-on-the-wire", .label = "no pong has the code timeout", .topics = PONG,
        .passes = "[" IN_TURN(PONG, J({"error_code": "done"}), "") "]",
        .fails = "[" IN_TURN(PONG, J({"error_code": "timeout"}), "") "]")
{
    if (json_at(frame->data, "error_code"))
        rule_holds_if(w, !field_is(frame->data, "error_code", "timeout"), "another code", "timeout");
}

MONITOR("CONVERSE-1/5.2/single-shot", .label = "each delivered answer ends the response mode",
        .topics = DISPATCHES, .passes = "[" DISPATCH("response", "{}", "") "]",
        .fails = "[" DISPATCH("response", "{}",
                              WITH("session"
                                   : {"response_mode" : {"skill_id" : "s"}})) "]")
{
    if (dispatched_claim(w, frame, "response"))
        rule_holds_if(w, !json_is_object(json_at(frame->session, "response_mode")), "no response mode",
                      "a response mode");
}

MONITOR("CONVERSE-1/6.1/active-list", .label = "each list of owners is well formed",
        .topics = "ovos.converse.active.list.response",
        .passes = J([{"type": "ovos.converse.active.list.response", "data": {"converse_handlers": []}}]),
        .fails = J([{"type": "ovos.converse.active.list.response", "data": {"converse_handlers": ["s"]}}]))
{
    rule_pattern(
        w,
        J({"data": {"converse_handlers": {"@all": ["@array", {"@each": {"skill_id": "@text", "activated_at": "@number"}}]}}}));
}

MONITOR("CONVERSE-1/4.1/no-claim-no-match", .label = "no owner that declined wins",
        .topics = PONG "|skill.converse.pong|" MATCHED,
        .passes = "[" SPOKEN "," IN_TURN(PONG, CLAIMS, "") "," CLAIM("converse") "]",
        .fails = "[" SPOKEN
                 "," IN_TURN(PONG, J({"skill_id": "s", "result": false}), "") "," CLAIM("converse") "]")
{
    const json_t *claim = turn_claim(w, frame);
    if (!is_on(frame, MATCHED))
        note_pong(w, frame, is_on(frame, PONG) ? "result" : "can_handle");
    else if (field_is(claim, "intent_name", "converse") || field_is(claim, "intent_name", "converse:skill"))
        rule_winner_claimed(w, field(claim, "skill_id"));
}
