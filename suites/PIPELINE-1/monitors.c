/* What holds of every turn: its events, their order and its id. */
#include "support/turn_rules.h"

#define MARKER_SECONDS 3.0
#define OUTCOMES MATCHED "|" UNMATCHED "|" CANCELLED

MONITOR(
    "PIPELINE-1/9.5/one-end-marker", .label = "each turn ends once",
    .topics = END_MARKER "|" UNMATCHED "|" CANCELLED "|" HANDLER_COMPLETE "|" HANDLER_ERROR
                         "|mycroft.skill.handler.complete",
    .passes = J([{"type": "ovos.utterance.handled"},
                 {"type": "ovos.utterance.handle"}, {"type": "ovos.intent.unmatched"},
                 {"type": "ovos.utterance.handle"}, {"type": "ovos.utterance.handled"},
                 {"type": "ovos.intent.unmatched"}, {"type": "ovos.utterance.handled"}]),
    .fails =
        J([{"type": "recognizer_loop:utterance"}, {"type": "complete_intent_failure"},
           {"type": "recognizer_loop:utterance"}, {"type": "complete_intent_failure"}, {"type": "ovos.utterance.handled"}]))
{
    const TurnFacts *turn = turn_facts(w);
    if (!turn->identified && !turn->whole)
        return;
    if (is_on(frame, END_MARKER)) {
        json_object_set_new(trace_state(w), "has markers", json_true());
        rule_holds_if(w, turn->markers <= turn->utterances, "one end marker", "a second end marker");
    }
    /* The oldest cores send none, so legacy traffic owes one only once it has shown another. */
    bool sends_markers = turn->identified || json_object_get(trace_state(w), "has markers") ||
                         (!frame->legacy && g_str_has_prefix(frame->type, "ovos.intent."));
    if (turn->markers >= MIN(turn->endings, turn->utterances))
        rule_settled(w);
    else
        rule_owed(w, sends_markers ? MARKER_SECONDS : -1, "an end marker after the turn's last event",
                  "no end marker");
}

MONITOR("PIPELINE-1/6.4/terminal-sequences", .label = "each turn has one outcome, and then its end marker",
        .topics = OUTCOMES "|" TRIO "|" END_MARKER,
        .passes = "[" SPOKEN "," EVENT(UNMATCHED) "," EVENT(END_MARKER) "]",
        .fails = "[" SPOKEN "," EVENT(END_MARKER) "," EVENT(UNMATCHED) "]")
{
    const TurnFacts *turn = turn_facts(w);
    json_t *state = turn_state(w);
    if (!turn->identified || turn->utterances != 1)
        return;
    if (is_on(frame, END_MARKER)) {
        /* The first of a trace may belong to a turn from before it. */
        if (json_object_size(state))
            rule_kept(w);
        else if (turn->whole && json_object_size(trace_state(w)))
            rule_broken(w, "a match, no match or a cancellation", "an end marker with no outcome");
        json_object_set_new(trace_state(w), "ended", json_true());
        return;
    }
    bool is_outcome = !g_str_has_prefix(frame->topic, "ovos.intent.handler.");
    /* Any chain may cancel, even one that runs after the match. */
    if (is_outcome && json_object_get(state, "outcome") && !is_on(frame, CANCELLED))
        rule_broken(w, "one outcome", worded(w, "%s after another outcome", frame->topic));
    else if (turn->markers && !is_on(frame, CANCELLED))
        rule_broken(w, "the end marker last", worded(w, "%s after the end marker", frame->topic));
    json_object_set_new(state, is_outcome ? "outcome" : "handler", json_true());
}

MONITOR("PIPELINE-1/8.1/start-before-the-handler", .label = "each handler's end follows one start",
        .topics = MATCHED "|" TRIO,
        .passes = "[" CLAIM("go") "," EVENT(HANDLER_START) "," EVENT(HANDLER_COMPLETE) "]",
        .fails = "[" CLAIM("go") "," EVENT(HANDLER_COMPLETE) "]")
{
    json_t *state = turn_state(w);
    if (!turn_facts(w)->identified || turn_facts(w)->utterances != 1)
        return;
    bool started = json_object_get(state, HANDLER_START);
    if (is_on(frame, HANDLER_START) && started)
        rule_broken(w, "one start", "a second start");
    else if (!is_on(frame, HANDLER_START) && !is_on(frame, MATCHED) && json_object_get(state, MATCHED))
        rule_holds_if(w, started, "a start before the handler's end", "no start");
    json_object_set_new(state, frame->topic, json_true());
}

MONITOR("PIPELINE-1/8.1/one-terminal-event", .label = "each handler that starts ends once",
        .topics = TRIO "|" END_MARKER,
        .passes = "[" EVENT(HANDLER_START) "," EVENT(HANDLER_ERROR) "," EVENT(END_MARKER) "]",
        .fails = "[" EVENT(HANDLER_START) "," EVENT(HANDLER_ERROR) "," EVENT(HANDLER_COMPLETE) "]")
{
    const TurnFacts *turn = turn_facts(w);
    json_t *state = turn_state(w);
    if (!turn->identified || turn->utterances != 1)
        return;
    if (is_on(frame, HANDLER_START)) {
        json_object_set_new(state, "started", json_true());
    } else if (!is_on(frame, END_MARKER)) {
        rule_holds_if(w, !json_object_get(state, "ended"), "one complete or error",
                      "a second terminal event");
        json_object_set_new(state, "ended", json_true());
    } else if (turn->whole && json_object_get(state, "started") && !turn->endings) {
        rule_broken(w, "a complete or an error before the end marker", "no terminal event");
    }
}

MONITOR("PIPELINE-1/8/trio-forwards-the-dispatch", .label = "each handler event has its dispatch's context",
        .topics = DISPATCHES "|" TRIO,
        .passes = "[" DISPATCH("go", "{}", ANSWERED) "," IN_TURN(HANDLER_COMPLETE, "{}", ANSWERED) "]",
        .fails = "[" DISPATCH("go", "{}", ANSWERED) "," IN_TURN(HANDLER_COMPLETE, "{}", ASKED) "]")
{
    const char *const *keys = NAMES("source", "destination", "skill_id", "pipeline_id");
    if (!turn_facts(w)->identified || turn_facts(w)->utterances != 1 ||
        (!dispatched_claim(w, frame, NULL) && !g_str_has_prefix(frame->topic, "ovos.intent.handler.")))
        return;
    json_auto_t *own = json_pack("{s:s}", "session_id", frame->session_id);
    fields_copy(own, frame->context, keys);
    /* The start may come before the dispatch. */
    const json_t *first = json_object_get(turn_state(w), "first");
    if (first)
        rule_holds_if(w, json_equal(first, own), "one routing, session, skill and plugin",
                      "the context differs");
    else
        json_object_set(turn_state(w), "first", own);
}

MONITOR("PIPELINE-1/8.2/trio-payload", .label = "each handler event names its handler", .topics = TRIO,
        .passes = J([{"type": "ovos.intent.handler.start", "data": {"skill_id": "s", "intent_name": "go"}}]),
        .fails = J([{"type": "ovos.intent.handler.error", "data": {"skill_id": "s", "intent_name": "go"}}]))
{
    rule_pattern(w, is_on(frame, HANDLER_ERROR)
                        ? J({"data": {"skill_id": "@text", "intent_name": "@text", "exception": "@string"}})
                        : J({"data": {"skill_id": "@text", "intent_name": "@text"}}));
}

MONITOR("PIPELINE-1/9.1/entry-topic", .label = "each entry has its candidates", .topics = ENTRY,
        .passes = J([{"type": "ovos.utterance.handle", "data": {"utterances": ["hello"]}}]),
        .fails = J([{"type": "ovos.utterance.handle", "data": {"utterances": "hello"}}]))
{
    rule_pattern(
        w, frame->legacy
               ? J({"data": {"utterances": {"@all": ["@array", {"@each": "@string"}]}}})
               : J({"data": {"utterances": {"@all": ["@array", {"@first": "@any"}, {"@each": "@string"}]},
                             "lang": {"@either": ["@absent", "@string"]}}}));
}

MONITOR("PIPELINE-1/9.1.1/one-id-per-lifecycle", .label = "each event of a turn has an utterance id",
        .topics = OUTCOMES "|" TRIO "|" END_MARKER, .passes = "[" EVENT(MATCHED) "]",
        .fails = J([{"type": "ovos.intent.matched"}]))
{
    /* Cores from before the id send these too. */
    bool is_old = frame->legacy || is_on(frame, END_MARKER) || is_on(frame, CANCELLED);
    if (turn_facts(w)->identified && !is_old)
        json_object_set_new(trace_state(w), "has ids", json_true());
    if (!is_old || json_object_size(trace_state(w)))
        rule_pattern(w, J({"context": {"utterance_id": "@text"}}));
}

MONITOR("PIPELINE-1/9.1.1/id-unique", .label = "no utterance id serves two sessions", .topics = OUTCOMES,
        .passes = "[" EVENT(
            UNMATCHED) "," J({"type": "ovos.intent.unmatched", "context": {"utterance_id": "v"}}) "]",
        .fails = "[" EVENT(UNMATCHED) "," IN_TURN(UNMATCHED, "{}",
                                                  WITH("session"
                                                       : {"session_id" : "other"})) "]")
{
    const char *first = json_text_at(turn_state(w), "session");
    if (!turn_facts(w)->identified)
        return;
    rule_holds_if(w, !first || g_str_equal(first, frame->session_id), "an id for each turn",
                  "one id in two sessions");
    json_object_set_new(turn_state(w), "session", json_string(frame->session_id));
}

MONITOR(
    "PIPELINE-1/9.1.1/id-is-a-uuid", .label = "each utterance id is a UUID", .topics = END_MARKER,
    .passes =
        J([{"type": "ovos.utterance.handled", "context": {"utterance_id": "5c1f0a52-7b1e-4c56-9d0a-3e8f6b2a7c41"}}]),
    .fails = "[" EVENT(END_MARKER) "]")
{
    const char *id = json_text_at(frame->context, "utterance_id");
    if (id)
        rule_holds_if(
            w, g_uuid_string_is_valid(id) || (strlen(id) == 32 && strspn(id, "0123456789abcdefABCDEF") == 32),
            "a UUID", "another string");
}

MONITOR("PIPELINE-1/9.2/matched-before-dispatch", .label = "each handler's start follows an announcement",
        .topics = MATCHED "|" HANDLER_START,
        .passes = "[" SPOKEN "," CLAIM("go") "," EVENT(HANDLER_START) "]",
        .fails = "[" SPOKEN "," EVENT(HANDLER_START) "]")
{
    if (is_on(frame, MATCHED))
        json_object_set_new(turn_state(w), "announced", json_true());
    else if (turn_facts(w)->whole)
        rule_holds_if(w, json_object_size(turn_state(w)), "ovos.intent.matched first", "no announcement");
}

MONITOR("PIPELINE-1/9.2/matched-payload", .label = "each announcement describes its claim", .topics = MATCHED,
        .passes = "[" CLAIM("go") "]", .fails = "[" EVENT(MATCHED) "]")
{
    rule_pattern(
        w, J({"data": {"skill_id": "@text", "intent_name": "@text", "pipeline_id": "@text",
              "lang": {"@either": ["@absent", "@text"]}, "utterance": {"@either": ["@absent", "@string"]},
              "slots": {"@either": ["@absent", "@object"]}}}));
    const char *name = field(frame->data, "intent_name");
    if (g_str_has_prefix(name, worded(w, "%s:", field(frame->data, "skill_id"))))
        rule_broken(w, "the intent's bare name", "intent_name is the dispatch topic");
}

MONITOR("PIPELINE-1/9.3/unmatched-payload", .label = "each unmatched event is well formed",
        .topics = UNMATCHED, .passes = J([{"type": "ovos.intent.unmatched"}]),
        .fails = J([{"type": "ovos.intent.unmatched", "data": {"utterances": "hello"}}]))
{
    if (!frame->legacy)
        rule_pattern(w, J({"data": {"@either": ["@absent", {
            "utterances": {"@either": ["@absent", {"@all": ["@array", {"@each": "@string"}]}]},
            "lang": {"@either": ["@absent", "@text"]}}]}}));
}

MONITOR("PIPELINE-1/9.6/speak-payload", .label = "each response has its text", .topics = SPEAK,
        .passes = J([{"type": "ovos.utterance.speak", "data": {"utterance": "hello", "listen": true}}]),
        .fails = J([{"type": "speak", "data": {"text": "hello"}}]))
{
    rule_pattern(w, frame->legacy
                        ? J({"data": {"utterance": "@string"}})
                        : J({"data": {"utterance": "@string", "lang": {"@either": ["@absent", "@string"]},
                                      "listen": {"@either": ["@absent", "@boolean"]}}}));
}
