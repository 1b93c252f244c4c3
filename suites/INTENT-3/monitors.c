/* What makes a definition sound, and how a handler takes its slots. */
#include "support/definitions.h"

MONITOR(
    "INTENT-3/2/one-method-per-registration", .label = "no registration has both templates and vocabularies",
    .topics = KEYWORD_INTENT "|" TEMPLATE_INTENT,
    .passes = J([{"type": "ovos.intent.register.template", "data": {"samples": ["a"], "required": []}}]),
    .fails =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["a"], "required": [{"name": "b"}]}}]))
{
    bool keywords = field_size(frame->data, "required") || field_size(frame->data, "one_of");
    rule_holds_if(w, !keywords || !field_size(frame->data, "samples"), "one method", "both");
}

MONITOR(
    "INTENT-3/3/skill-names-each-intent", .label = "no skill id or intent name has a colon",
    .topics = KEYWORD_INTENT "|" TEMPLATE_INTENT,
    .passes = J([{"type": "ovos.intent.register.template", "data": {"skill_id": "a.b", "intent_name": "c"}}]),
    .fails = J([{"type": "ovos.intent.register.template", "data": {"skill_id": "a", "intent_name": "a:c"}}]))
{
    rule_pattern(
        w,
        J({"data": {"skill_id": {"@not": {"@contains": ":"}}, "intent_name": {"@not": {"@contains": ":"}}}}));
}

MONITOR(
    "INTENT-3/4.2/something-is-required", .label = "each keyword intent demands a word",
    .topics = KEYWORD_INTENT,
    .passes = J([{"type": "ovos.intent.register.keyword", "data": {"one_of": [[{"name": "a"}]]}}]),
    .fails =
        J([{"type": "ovos.intent.register.keyword", "data": {"required": [], "optional": [{"name": "a"}]}}]))
{
    rule_holds_if(w, field_size(frame->data, "required") || field_size(frame->data, "one_of"),
                  "a required vocabulary or a group", "neither");
}

MONITOR(
    "INTENT-3/4.2/one-role-per-vocabulary", .label = "no vocabulary has two roles in an intent",
    .topics = KEYWORD_INTENT,
    .passes =
        J([{"type": "ovos.intent.register.keyword", "data": {"required": [{"name": "a"}, {"name": "a"}]}}]),
    .fails =
        J([{"type": "ovos.intent.register.keyword", "data": {"optional": [{"name": "a"}], "one_of": [[{"name": "a"}]]}}]))
{
    json_auto_t *roles = json_object();
    for (const char *const *role = NAMES("required", "optional", "one_of", "excluded"); *role; role++) {
        json_auto_t *descriptors = vocabularies_in(frame->data, *role);
        EACH_ITEM (descriptor, descriptors) {
            const char *name = field(descriptor, "name"),
                       *earlier = json_string_value(json_object_get(roles, name));
            if (*name)
                rule_holds_if(w, !earlier || g_str_equal(earlier, *role), "one role",
                              "a vocabulary with two");
            json_object_set_new(roles, name, json_string(*role));
        }
    }
}

#define MOST_INTENTS 4096

static const char *intent_of(Watch *w, const Heard *frame)
{
    return worded(w, "%s:%s", field(frame->data, "skill_id"), field(frame->data, "intent_name"));
}

static void note_optional_slots(Watch *w, const Heard *frame)
{
    json_t *slots = slots_in(frame->data);
    EACH_ITEM (name, json_at(frame->data, "required_slots"))
        json_object_del(slots, json_string_value(name) ?: "");
    if (json_object_size(trace_state(w)) == MOST_INTENTS)
        json_object_clear(trace_state(w));
    json_object_set_new(trace_state(w), intent_of(w, frame), slots);
}

/* Python words a failed lookup as the key in quotes. Any other error may have any cause. */
static bool blames(const char *exception, const char *slot)
{
    exception += g_str_has_prefix(exception, "KeyError") ? strlen("KeyError") : 0;
    exception += strspn(exception, "(: \"\\");
    return *exception == '\'' && g_str_has_prefix(exception + 1, slot) &&
           exception[1 + strlen(slot)] == '\'' &&
           !exception[1 + strlen(slot) + strspn(exception + 1 + strlen(slot), "'\")\\")];
}

MONITOR(
    "INTENT-3/7.1/handlers-cope", .label = "no handler fails for want of a slot that is not required",
    .topics = TEMPLATE_INTENT "|*:*|" HANDLER_COMPLETE "|" HANDLER_ERROR,
    .passes =
        J([{"type": "ovos.intent.register.template", "data": {"skill_id": "a", "intent_name": "b", "samples": ["go [to {c}]"]}},
           {"type": "a:b", "data": {"slots": {}}},
           {"type": "ovos.intent.handler.complete", "data": {"skill_id": "a", "intent_name": "b"}}]),
    .fails =
        J([{"type": "ovos.intent.register.template", "data": {"skill_id": "a", "intent_name": "b", "samples": ["go [to {c}]"]}},
           {"type": "a:b", "data": {"slots": {}}},
           {"type": "ovos.intent.handler.error", "data": {"skill_id": "a", "intent_name": "b", "exception": "KeyError('c')"}}]))
{
    if (g_str_equal(frame->topic, TEMPLATE_INTENT)) {
        note_optional_slots(w, frame);
    } else if (strchr(frame->topic, ':')) {
        const json_t *optional = json_object_get(trace_state(w), frame->topic);
        if (!optional)
            return;
        json_t *missing = json_array();
        EACH_MEMBER (slot, type, optional)
            if (!json_object_get(frame->data, slot) && !json_object_get(json_at(frame->data, "slots"), slot))
                json_array_append_new(missing, json_string(slot));
        json_object_clear(turn_state(w));
        json_object_set_new(turn_state(w), frame->topic, missing);
    } else {
        EACH_ITEM (slot, json_object_get(turn_state(w), intent_of(w, frame))) {
            if (g_str_equal(frame->topic, HANDLER_COMPLETE))
                rule_kept(w);
            else if (blames(field(frame->data, "exception"), json_string_value(slot)))
                rule_broken(w, "a handler that copes", "an error that names the missing slot");
        }
    }
}
