/* What the bus shows of transformers: their stamps, their lists and their cancellations. */
#include "support/turn_rules.h"

MONITOR("TRANSFORM-1/1.1/id-syntax", .label = "each stamp is a list of ids with no colon",
        .topics = ENTRY "|" SPEAK "|" END_MARKER,
        .passes = "[" IN_TURN(END_MARKER, "{}",
                              WITH("utterance_transformer_ids"
                                   : ["a"])) "]",
        .fails = "[" IN_TURN(END_MARKER, "{}",
                             WITH("utterance_transformer_ids"
                                  : ["a:b"])) "]")
{
    EACH_MEMBER (key, ids, frame->context)
        if (g_strv_contains(NAMES("audio_transformer_ids", "utterance_transformer_ids",
                                  "metadata_transformer_ids", "intent_transformer_ids",
                                  "dialog_transformer_ids", "tts_transformer_ids"),
                            key)) {
            bool legal = json_is_array(ids);
            EACH_ITEM (id, ids)
                legal &= json_string_length(id) && !strchr(json_string_value(id), ':');
            rule_holds_if(w, legal, "a list of ids", worded(w, "%s holds something else", key));
        }
}

MONITOR(
    "TRANSFORM-1/6/lists-what-is-loaded", .label = "each list of transformers has their priorities",
    .topics = "ovos.transformer.*.list.response",
    .passes =
        J([{"type": "ovos.transformer.tts.list.response", "data": {"loaded": ["a"], "priorities": {"a": 50}}}]),
    .fails = J([{"type": "ovos.transformer.tts.list.response", "data": {"loaded": ["a"], "priorities": {}}}]))
{
    rule_pattern(w, J({"data": {"loaded": {"@all": ["@array", {"@each": "@text"}]},
                                "priorities": {"@all": ["@object", {"@each": "@integer"}]}}}));
    EACH_ITEM (id, json_at(frame->data, "loaded"))
        if (!json_object_get(json_at(frame->data, "priorities"), field(id, "")))
            rule_broken(w, "a priority for each", "one has no priority");
}

/* Old cores announce a cancellation too, with no payload and no utterance id. */
static bool is_cancelled(Watch *w, const Heard *frame)
{
    if (is_on(frame, CANCELLED))
        json_object_set_new(turn_state(w), "cancelled", json_true());
    return turn_facts(w)->identified && turn_facts(w)->utterances == 1 &&
           json_object_get(turn_state(w), "cancelled");
}

MONITOR("TRANSFORM-1/8.1/ends-the-lifecycle", .label = "no cancelled turn is handled",
        .topics = CANCELLED "|" MATCHED "|" HANDLER_START "|" END_MARKER,
        .passes = "[" EVENT(CANCELLED) "," EVENT(END_MARKER) "]",
        .fails = "[" EVENT(CANCELLED) "," EVENT(HANDLER_START) "]")
{
    if (is_cancelled(w, frame) && !is_on(frame, CANCELLED))
        rule_holds_if(w, is_on(frame, END_MARKER), "only the end marker", frame->topic);
}

MONITOR("TRANSFORM-1/8.1/keys-survive", .label = "each cancellation has the three keys in its context",
        .topics = CANCELLED,
        .passes = "[" IN_TURN(CANCELLED, "{}",
                              WITH("canceled"
                                   : true, "cancel_reason"
                                   : "other", "cancel_by"
                                   : "a")) "]",
        .fails = "[" EVENT(CANCELLED) "]")
{
    if (turn_facts(w)->identified)
        rule_pattern(w, J({"context": {"canceled": true, "cancel_reason": "@string", "cancel_by": "@text"}}));
}

MONITOR("TRANSFORM-1/8.2/terminal-events", .label = "each cancellation has its reason and its author",
        .topics = CANCELLED,
        .passes = "[" IN_TURN(CANCELLED, J({"cancel_reason": "other", "cancel_by": "a"}), "") "]",
        .fails = "[" EVENT(CANCELLED) "]")
{
    if (turn_facts(w)->identified)
        rule_pattern(w, J({"data": {"cancel_reason": "@string", "cancel_by": "@text"}}));
}

MONITOR("TRANSFORM-1/8.2/not-unmatched", .label = "no cancelled turn is unmatched",
        .topics = CANCELLED "|" UNMATCHED "|" END_MARKER,
        .passes = "[" EVENT(CANCELLED) "," EVENT(END_MARKER) "]",
        .fails = "[" EVENT(UNMATCHED) "," EVENT(CANCELLED) "]")
{
    if (is_on(frame, UNMATCHED))
        json_object_set_new(turn_state(w), "unmatched", json_true());
    if (is_cancelled(w, frame))
        rule_holds_if(w, !json_object_get(turn_state(w), "unmatched"), "a cancellation alone",
                      "unmatched too");
}
