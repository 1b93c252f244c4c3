/* What holds of every fallback registration and poll. */
#include "support/turn_rules.h"

#define PING "ovos.fallback.ping"
#define PONG "ovos.fallback.pong"
#define WILLING J({"skill_id": "s", "can_handle": true})
#define QUESTION J({"utterances": ["why"], "lang": "en-US"})

MONITOR("FALLBACK-1/3.1/skill-registers", .label = "each registration has an id and a priority",
        .topics = "ovos.fallback.register",
        .passes = J([{"type": "ovos.fallback.register", "data": {"skill_id": "s", "priority": 50}}]),
        .fails = J([{"type": "ovos.fallback.register", "data": {"skill_id": "s", "priority": "50"}}]))
{
    rule_pattern(w, frame->legacy ? J({"data": {"skill_id": "@text"}})
                                  : J({"data": {"skill_id": "@text", "priority": "@integer"}}));
}

MONITOR("FALLBACK-1/3.2/skill-deregisters", .label = "each deregistration has an id",
        .topics = "ovos.fallback.deregister",
        .passes = J([{"type": "ovos.fallback.deregister", "data": {"skill_id": "s"}}]),
        .fails = J([{"type": "ovos.fallback.deregister", "data": {}}]))
{
    rule_pattern(w, J({"data": {"skill_id": "@text"}}));
}

MONITOR("FALLBACK-1/6.1/ping", .label = "each ping replies with the candidates and the language",
        .topics = ENTRY "|" PING, .passes = "[" SPOKEN "," IN_TURN(PING, QUESTION, ANSWERED) "]",
        .fails = "[" SPOKEN "," IN_TURN(PING, QUESTION, ASKED) "]")
{
    if (is_on(frame, ENTRY) || !frame->legacy)
        rule_replies_to_entry(w, frame);
    if (is_on(frame, PING))
        rule_pattern(
            w,
            frame->legacy
                ? J({"data": {"utterances": "@array"}})
                : J({"data": {"utterances": {"@all": ["@array", {"@each": "@string"}]}, "lang": "@text"}}));
}

MONITOR("FALLBACK-1/6.1/skill-answers", .label = "each pong answers its ping with an id and a boolean",
        .topics = PING "|" PONG,
        .passes = "[" IN_TURN(PING, "{}", ASKED) "," IN_TURN(PONG, WILLING, ANSWERED) "]",
        .fails = "[" IN_TURN(PING, "{}", ASKED) "," IN_TURN(PONG, J({"skill_id": "s", "can_handle": 1}),
                                                            ANSWERED) "]")
{
    if (is_on(frame, PING)) {
        note_ping(w, frame, true);
        return;
    }
    rule_pattern(w, frame->legacy ? J({"data": {"skill_id": "@text"}})
                                  : J({"data": {"skill_id": "@text", "can_handle": "@boolean"}}));
    rule_answers_ping(w, frame);
}

MONITOR("FALLBACK-1/6.1/denied-skill-is-silent", .label = "no denied skill pongs", .topics = PONG,
        .passes = "[" IN_TURN(PONG, WILLING,
                              WITH("session"
                                   : {"blacklisted_skills" : ["t"]})) "]",
        .fails = "[" IN_TURN(PONG, WILLING,
                             WITH("session"
                                  : {"blacklisted_skills" : ["s"]})) "]")
{
    if (!frame->legacy && field_size(frame->session, "blacklisted_skills"))
        rule_holds_if(
            w, !has_text(json_at(frame->session, "blacklisted_skills"), field(frame->data, "skill_id")),
            "no pong", "a pong from a denied skill");
}

MONITOR("FALLBACK-1/6.2/nobody-willing", .label = "no skill that declined wins", .topics = PONG "|" MATCHED,
        .passes = "[" SPOKEN "," IN_TURN(PONG, WILLING, "") "," CLAIM("fallback") "]",
        .fails = "[" SPOKEN
                 "," IN_TURN(PONG, J({"skill_id": "s", "can_handle": false}), "") "," CLAIM("fallback") "]")
{
    const json_t *claim = turn_claim(w, frame);
    if (is_on(frame, PONG))
        note_pong(w, frame, "can_handle");
    else if (field_is(claim, "intent_name", "fallback") ||
             g_str_has_prefix(field(claim, "intent_name"), "ovos.skills.fallback."))
        rule_winner_claimed(w, field(claim, "skill_id"));
}
