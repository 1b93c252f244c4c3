/* Entries and gates. A trace does not show what a transformer wrote, so decay and gating cannot be judged. */
#include "support/monitor.h"

#include <math.h>

static const char *entry_fault(const char *key, const json_t *entry)
{
    const json_t *value = json_object_get(entry, "value"), *expiry = json_object_get(entry, "expires_at"),
                 *turns = json_object_get(entry, "turns_remaining");
    bool whole_turns = json_is_number(turns) && json_number_value(turns) == trunc(json_number_value(turns));
    return strchr(key, ':') != strrchr(key, ':')            ? "a key with a second colon"
           : !json_is_object(entry)                         ? "an entry that is no object"
           : !json_is_string(value) && !json_is_null(value) ? "a value that is neither text nor null"
           : expiry && !json_is_null(expiry) && !json_is_number(expiry) ? "an expiry that is no number"
           : turns && !json_is_null(turns) && !whole_turns              ? "a turn count that is no integer"
           : json_object_size(entry) > 1U + !!expiry + !!turns          ? "an entry with a further field"
                                                                        : NULL;
}

MONITOR(
    "CONTEXT-1/8/entry-shape", .label = "each entry has a value and at most its two limits", .topics = "*",
    .passes =
        J([{"type": "a.b", "context": {"session": {"intent_context": {"a:b": {"value": null, "turns_remaining": 1}, "gone": null}}}}]),
    .fails =
        J([{"type": "a.b", "context": {"session": {"intent_context": {"b": {"value": "c", "scope": "shared"}}}}}]))
{
    EACH_MEMBER (key, entry, json_object_get(frame->session, "intent_context")) {
        if (json_is_null(entry)) /* a removal */
            continue;
        const char *fault = entry_fault(key, entry);
        rule_holds_if(w, !fault, "a value, and at most an expiry and a turn count", fault);
    }
}

/* The same name in the two scopes is two keys. */
static const char *gate_key(Watch *w, const json_t *gate)
{
    return worded(w, "%d %s", field_is(gate, "scope", "shared"),
                  json_string_value(gate) ?: field(gate, "key"));
}

MONITOR(
    "CONTEXT-1/6.1/key-not-in-both-lists", .label = "no intent requires and excludes one key",
    .topics = "ovos.intent.register.keyword|ovos.intent.register.template",
    .passes =
        J([{"type": "ovos.intent.register.keyword", "data": {"requires_context": ["a"], "excludes_context": [{"key": "a", "scope": "shared"}]}}]),
    .fails =
        J([{"type": "ovos.intent.register.keyword", "data": {"requires_context": ["a"], "excludes_context": [{"key": "a", "scope": "private"}]}}]))
{
    json_auto_t *required = json_object();
    EACH_ITEM (gate, json_at(frame->data, "requires_context"))
        json_object_set_new(required, gate_key(w, gate), json_true());
    EACH_ITEM (gate, json_object_size(required) ? json_at(frame->data, "excludes_context") : NULL)
        rule_holds_if(w, !json_object_get(required, gate_key(w, gate)), "each key in one list",
                      "a key in both");
}
