/* What skills and controllers send. The legacy topics have payloads of their own, and are not judged. */
#include "support/definitions.h"

#define INTENT_CONTROL "ovos.intent.deregister|ovos.intent.enable|ovos.intent.disable"

MONITOR(
    "INTENT-4/3.2/identity-fields", .label = "each registration has a skill, a name and a language",
    .topics = DEFINITIONS,
    .passes =
        J([{"type": "ovos.entity.register", "data": {"skill_id": "a", "entity_name": "b", "lang": "en"}}]),
    .fails = J([{"type": "ovos.intent.register.keyword", "data": {"skill_id": "a", "intent_name": "b"}}]))
{
    rule_pattern(w, g_str_equal(frame->topic, ENTITY)
                        ? J({"data": {"skill_id": "@text", "entity_name": "@text", "lang": "@text"}})
                        : J({"data": {"skill_id": "@text", "intent_name": "@text", "lang": "@text"}}));
}

/* Whose id it is cannot be judged: one skill may act for another. */
MONITOR("INTENT-4/3.2/skill-names-itself", .label = "each retraction and switch names its target",
        .topics = INTENT_CONTROL "|ovos.entity.deregister|ovos.skill.deregister",
        .passes = J([{"type": "ovos.intent.disable", "data": {"skill_id": "a", "intent_name": "b"}}]),
        .fails = J([{"type": "ovos.skill.deregister", "data": {}, "context": {"skill_id": "a"}}]))
{
    rule_pattern(w, g_str_has_prefix(frame->topic, "ovos.skill.") ? J({"data": {"skill_id": "@text"}})
                    : g_str_has_prefix(frame->topic, "ovos.entity.")
                        ? J({"data": {"skill_id": "@text", "entity_name": "@text"}})
                        : J({"data": {"skill_id": "@text", "intent_name": "@text"}}));
}

MONITOR(
    "INTENT-4/2/no-acknowledgement", .label = "no registration is answered",
    .topics = DEFINITIONS
    "|ovos.intent.register.*.response|ovos.entity.*register.response|ovos.*.deregister.response|ovos.intent.enable.response|ovos.intent.disable.response",
    .passes = J([{"type": "ovos.entity.register"}]), .fails = J([{"type": "ovos.entity.register.response"}]))
{
    rule_holds_if(w, !g_str_has_suffix(frame->topic, ".response"), "no answer", "an answer");
}

MONITOR(
    "INTENT-4/5/skill-sends-keyword-payload", .label = "each keyword intent has its vocabularies inline",
    .topics = KEYWORD_INTENT,
    .passes =
        J([{"type": "ovos.intent.register.keyword", "data": {"one_of": [[{"name": "a", "samples": ["b"]}]]}}]),
    .fails =
        J([{"type": "ovos.intent.register.keyword", "data": {"required": [{"name": "a", "samples": []}]}}]))
{
    for (const char *const *role = NAMES("required", "optional", "one_of", "excluded"); *role; role++) {
        const json_t *list = json_object_get(frame->data, *role);
        const char *shape = g_str_equal(*role, "one_of") ? J({"@all": ["@array", {"@each": "@array"}]})
                                                         : J({"@all": ["@array", {"@each": "@object"}]});
        if (list && !value_matches(w, list, shape))
            rule_broken(w, "a list of vocabularies, or of groups", worded(w, "%s has another shape", *role));
        json_auto_t *descriptors = vocabularies_in(frame->data, *role);
        EACH_ITEM (descriptor, descriptors)
            rule_holds_if(
                w,
                value_matches(
                    w, descriptor,
                    J({"name": "@text", "samples": {"@all": [{"@has": "@text"}, {"@each": "@string"}]}})),
                "a name and samples", "a vocabulary that lacks one");
    }
}

MONITOR(
    "INTENT-4/6/skill-sends-template-payload", .label = "each template intent has its templates inline",
    .topics = TEMPLATE_INTENT,
    .passes =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["a {b}"], "slot_blacklist": {"b": ["c"]}}}]),
    .fails = J([{"type": "ovos.intent.register.template", "data": {"samples": []}}]))
{
    rule_pattern(w, J({"data": {
        "samples": {"@all": ["@array", {"@has": "@text"}, {"@each": "@string"}]},
        "blacklist": {"@either": ["@absent", {"@all": ["@array", {"@each": "@string"}]}]},
        "required_slots": {"@either": ["@absent", {"@all": ["@array", {"@each": "@string"}]}]},
        "slot_types": {"@either": ["@absent", {"@all": ["@object", {"@each": "@string"}]}]},
        "slot_blacklist": {"@either": ["@absent", {"@all": ["@object", {"@each": {"@all": ["@array", {"@each": "@string"}]}}]}]}}}));
}

MONITOR("INTENT-4/7/skill-sends-entity-payload", .label = "each entity has its values inline",
        .topics = ENTITY, .passes = J([{"type": "ovos.entity.register", "data": {"samples": ["a"]}}]),
        .fails = J([{"type": "ovos.entity.register", "data": {"file_name": "a.entity"}}]))
{
    rule_pattern(w, J({"data": {"samples": {"@all": ["@array", {"@has": "@text"}, {"@each": "@string"}]}}}));
}

static bool names_a_resource(const json_t *value)
{
    const char *text = json_string_value(value) ?: "",
               *suffix = strpbrk(text, "/\\") ? strrchr(text, '.') : NULL;
    return suffix && g_strv_contains(NAMES(".intent", ".voc", ".entity", ".blacklist"), suffix);
}

MONITOR(
    "INTENT-4/5.1/no-file-paths", .label = "no registration has the path of a resource",
    .topics = DEFINITIONS, .passes = J([{"type": "ovos.entity.register", "data": {"samples": ["ac/dc"]}}]),
    .fails = J([{"type": "ovos.entity.register", "data": {"samples": ["a"], "file_name": "/a/b.entity"}}]))
{
    json_auto_t *texts = samples_in(frame->data);
    EACH_MEMBER (key, value, frame->data)
        json_array_append(texts, value);
    bool found = false;
    EACH_ITEM (text, texts)
        found |= names_a_resource(text);
    rule_holds_if(w, !found, "the content of files", "a path");
}

MONITOR(
    "INTENT-4/6.1/skill-sends-bare-names",
    .label = "each template intent names its slots without their types", .topics = TEMPLATE_INTENT,
    .passes =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["at {date:b}"], "slot_types": {"b": "date"}}}]),
    .fails =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["at {date:b}"], "slot_types": {"b": "color"}}}]))
{
    const char *bare = "bare names", *prefixed = "a name with its type";
    EACH_ITEM (name, json_at(frame->data, "required_slots"))
        rule_holds_if(w, !strchr(json_string_value(name) ?: "", ':'), bare, prefixed);
    EACH_MEMBER (name, values, json_at(frame->data, "slot_blacklist"))
        rule_holds_if(w, !strchr(name, ':'), bare, prefixed);
    json_auto_t *slots = json_at(frame->data, "slot_types") ? slots_in(frame->data) : NULL;
    EACH_MEMBER (name, type, json_at(frame->data, "slot_types")) {
        /* Samples that were expanded have lost their types. */
        const json_t *declared = json_object_get(slots, name);
        if (strchr(name, ':'))
            rule_broken(w, bare, prefixed);
        else
            rule_holds_if(w, declared && (!json_string_length(declared) || json_same(declared, type)),
                          "the types that the templates declare", "another slot or type");
    }
}

MONITOR(
    "INTENT-4/6.1/skill-requires-declared-slots", .label = "each required slot is in a template",
    .topics = TEMPLATE_INTENT,
    .passes =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["a", "a {{date:b}}"], "required_slots": ["b"]}}]),
    .fails =
        J([{"type": "ovos.intent.register.template", "data": {"samples": ["a {b}"], "required_slots": ["c"]}}]))
{
    json_auto_t *slots = field_size(frame->data, "required_slots") ? slots_in(frame->data) : NULL;
    EACH_ITEM (name, json_at(frame->data, "required_slots"))
        rule_holds_if(w, json_object_get(slots, json_string_value(name) ?: ""), "a slot of a template",
                      "a required slot that no template has");
}
