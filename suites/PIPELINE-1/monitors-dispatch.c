/* What holds of every claim and its dispatch. */
#include "support/turn_rules.h"

#define DISPATCH_SECONDS 3.0

MONITOR("PIPELINE-1/3/ids-legal-and-unique", .label = "each plugin that matches has a legal id",
        .topics = MATCHED, .passes = "[" CLAIM("go") "]",
        .fails = J([{"type": "ovos.intent.matched", "data": {"pipeline_id": "a:b"}}]))
{
    if (*field(frame->data, "pipeline_id"))
        rule_pattern(w, J({"data": {"pipeline_id": {"@regex": "^[A-Za-z0-9_-]+\\z"}}}));
}

MONITOR("PIPELINE-1/3.1/attribution-propagates", .label = "each response of a handler names the plugin",
        .topics = MATCHED "|" SPEAK,
        .passes = "[" CLAIM("go") "," IN_TURN(SPEAK, "{}",
                                              WITH("skill_id"
                                                   : "s", "pipeline_id"
                                                   : "p")) "]",
        .fails = "[" CLAIM("go") "," IN_TURN(SPEAK, "{}",
                                             WITH("skill_id"
                                                  : "s")) "]")
{
    const json_t *claim = turn_claim(w, frame);
    if (claim && is_on(frame, SPEAK) && turn_facts(w)->identified &&
        fields_equal(claim, frame->context, NAMES("skill_id")))
        rule_holds_if(w, fields_equal(claim, frame->context, NAMES("pipeline_id")), "the plugin that matched",
                      "another pipeline_id, or none");
}

static void rule_not_denied(Watch *w, const Heard *frame, const char *denylist, const char *key)
{
    const json_t *claim = dispatched_claim(w, frame, NULL);
    if (claim && field_size(frame->session, denylist))
        rule_holds_if(w, !has_text(json_at(frame->session, denylist), field(claim, key)), "no dispatch",
                      worded(w, "a dispatch that %s forbids", denylist));
}

MONITOR("PIPELINE-1/5.2/denied-plugin-not-called", .label = "no dispatch comes from a denied plugin",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}",
                               WITH("session"
                                    : {"blacklisted_pipelines" : ["q"]})) "]",
        .fails = "[" DISPATCH("go", "{}",
                              WITH("session"
                                   : {"blacklisted_pipelines" : ["p"]})) "]")
{
    rule_not_denied(w, frame, "blacklisted_pipelines", "pipeline_id");
}

MONITOR("PIPELINE-1/5.3/denied-skill-is-a-decline", .label = "no dispatch goes to a denied skill",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}",
                               WITH("session"
                                    : {"blacklisted_skills" : ["t"]})) "]",
        .fails = "[" DISPATCH("go", "{}",
                              WITH("session"
                                   : {"blacklisted_skills" : ["s"]})) "]")
{
    rule_not_denied(w, frame, "blacklisted_skills", "skill_id");
}

MONITOR("PIPELINE-1/5.4/denied-intent-is-a-decline", .label = "no dispatch goes to a denied intent",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}",
                               WITH("session"
                                    : {"blacklisted_intents" : ["go"]})) "]",
        .fails = "[" DISPATCH("go", "{}",
                              WITH("session"
                                   : {"blacklisted_intents" : ["s:go"]})) "]")
{
    rule_not_denied(w, frame, "blacklisted_intents", "topic");
}

MONITOR("PIPELINE-1/7/dispatch-topic", .label = "each claim is dispatched", .topics = "*",
        .passes = "[" DISPATCH("go", "{}", "") "]",
        .fails = "[" CLAIM("go") "," J({"type": "later", "at": 9}) "," SPOKEN
                                 "," J({"type": "ovos.utterance.handled"}) "]")
{
    if (!turn_facts(w)->identified)
        return;
    const json_t *claim = turn_claim(w, frame);
    if (!claim)
        return;
    if (is_on(frame, MATCHED)) {
        rule_owed(w, DISPATCH_SECONDS, "a dispatch on the topic that was announced", "no dispatch");
    } else if (field_is(claim, "topic", frame->type)) {
        rule_settled(w);
        rule_kept(w);
    } else if (is_on(frame, CANCELLED) || field_is(claim, "intent_name", frame->type)) { /* a legacy topic */
        rule_settled(w);
    }
}

MONITOR("PIPELINE-1/7.1/dispatch-routing", .label = "each dispatch is a reply to its utterance",
        .topics = ENTRY "|" DISPATCHES, .passes = "[" SPOKEN "," DISPATCH("go", "{}", ANSWERED) "]",
        .fails = "[" SPOKEN "," DISPATCH("go", "{}", ASKED) "]")
{
    if (is_on(frame, ENTRY) || dispatched_claim(w, frame, NULL))
        rule_replies_to_entry(w, frame);
}

static void rule_stamped(Watch *w, const Heard *frame, const char *key)
{
    const json_t *claim = dispatched_claim(w, frame, NULL);
    if (json_at(claim, key))
        rule_holds_if(w, field_is(frame->context, key, field(claim, key)), "the one that was announced",
                      json_at(frame->context, key) ? "another" : "missing");
}

MONITOR("PIPELINE-1/7.1/skill-id-stamped", .label = "each dispatch's context names its skill",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}",
                               WITH("skill_id"
                                    : "s")) "]",
        .fails = "[" DISPATCH("go", "{}", "") "]")
{
    rule_stamped(w, frame, "skill_id");
}

MONITOR("PIPELINE-1/7.1/pipeline-id-stamped", .label = "each dispatch's context names its plugin",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}",
                               WITH("pipeline_id"
                                    : "p")) "]",
        .fails = "[" DISPATCH("go", "{}",
                              WITH("pipeline_id"
                                   : "q")) "]")
{
    rule_stamped(w, frame, "pipeline_id");
}

MONITOR("PIPELINE-1/7.1/active-handler-pushed",
        .label = "each dispatch makes its skill the first active handler", .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}",
                               WITH("session"
                                    : {"active_handlers" : [ {"skill_id" : "s", "activated_at" : 1} ]})) "]",
        .fails = "[" DISPATCH("go", "{}", "") "]")
{
    const json_t *claim = dispatched_claim(w, frame, NULL);
    if (claim &&
        !g_strv_contains(NAMES("converse", "response", "stop", "common_query"), field(claim, "intent_name")))
        rule_heads(w, json_at(frame->session, "active_handlers"), field(claim, "skill_id"));
}

MONITOR("PIPELINE-1/7.1/dispatch-payload", .label = "each dispatch has its language, candidate and slots",
        .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", J({"lang": "en-US", "utterance": "go", "slots": {}}), "") "]",
        .fails = "[" DISPATCH("go", J({"lang": "en-US", "slots": {}}), "") "]")
{
    if (dispatched_claim(w, frame, NULL))
        rule_pattern(
            w,
            J({"data": {"lang": "@text", "utterance": "@text", "slots": {"@all": ["@object", {"@each": "@string"}]}}}));
}

MONITOR("PIPELINE-1/8.3/no-second-dispatch", .label = "no claim is dispatched twice", .topics = DISPATCHES,
        .passes = "[" DISPATCH("go", "{}", "") "]",
        .fails = "[" DISPATCH("go", "{}", "") "," EVENT("s:go") "]")
{
    if (!turn_facts(w)->identified)
        return;
    if (dispatched_claim(w, frame, NULL)) {
        json_object_set_new(turn_state(w), "data", json_deep_copy(frame->data));
        rule_kept(w);
    } else if (field_is(turn_claim(w, frame), "topic", frame->type) &&
               json_equal(frame->data, json_object_get(turn_state(w), "data"))) {
        rule_broken(w, "one dispatch", "a second dispatch");
    }
}

MONITOR("PIPELINE-1/9.6/speak-derived-from-dispatch",
        .label = "each response in a dispatched turn keeps its session and names a skill",
        .topics = DISPATCHES "|" SPEAK,
        .passes = "[" DISPATCH("go", "{}", "") "," IN_TURN(SPEAK, "{}",
                                                           WITH("skill_id"
                                                                : "s")) "]",
        .fails = "[" DISPATCH("go", "{}",
                              WITH("session"
                                   : {"session_id" : "far"})) "," IN_TURN(SPEAK, "{}",
                                                                          WITH("skill_id"
                                                                               : "s")) "]")
{
    if (dispatched_claim(w, frame, NULL))
        json_object_set_new(turn_state(w), "session", json_string(frame->session_id));
    const char *session = json_text_at(turn_state(w), "session");
    if (session && is_on(frame, SPEAK) && turn_facts(w)->identified) {
        rule_holds_if(w, g_str_equal(session, frame->session_id), "the dispatch's session",
                      "another session");
        rule_holds_if(w, *field(frame->context, "skill_id"), "the dispatch's skill", "no skill_id");
    }
}

MONITOR(
    "PIPELINE-1/10.2/response-payload", .label = "each list of intents is well formed",
    .topics = "ovos.pipeline.*.intents.list.response",
    .passes =
        J([{"type": "ovos.pipeline.p.intents.list.response", "data": {"pipeline_id": "p", "intents": []}}]),
    .fails =
        J([{"type": "ovos.pipeline.p.intents.list.response", "data": {"pipeline_id": "p", "intents": ["go"]}}]))
{
    rule_pattern(
        w,
        J({"data": {"pipeline_id": "@text",
           "intents": {"@all": ["@array", {"@each": {"intent_name": "@text", "skill_id": "@text", "lang": "@text"}}]}}}));
}
