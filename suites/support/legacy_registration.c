#include "support/legacy_registration.h"

#include "support/matchers.h"

#define AS_SKILL J({"skill_id": "$owner", "session": "@absent"})

void forget_posed(Case *t)
{
    let(t, "posed", parse(t, "[]"));
}

static json_t *posed_so_far(Case *t)
{
    if (first_time(t, "posed"))
        forget_posed(t);
    return parse(t, J("$posed"));
}

void note_posed(Case *t, const char *topic, const json_t *data, bool scoped)
{
    json_t *posed = posed_so_far(t);
    json_array_append_new(posed,
                          json_pack("{s:s, s:O, s:b}", "topic", topic, "data", data, "scoped", scoped));
    let(t, "posed", posed);
}

/* Sends a vocabulary's words, and gives its entity type, which adapt wants to start with the skill's id. */
static const char *send_vocabulary(Case *t, const json_t *descriptor)
{
    g_autofree char *prefix = g_strdelimit(g_strdup(expand(t, "$owner")), ".-", '_');
    const char *type = text(t, "%s%s", prefix, json_text_at(descriptor, "name") ?: "");
    let(t, "entity_type", type);
    const json_t *samples = json_at(descriptor, "samples");
    for (size_t i = 0; i < json_array_size(samples); i++) {
        let(t, "entity_value", json_array_get(samples, i));
        emit(t, "register_vocab",
             J({"entity_value": "$entity_value", "entity_type": "$entity_type", "lang": "$posed_in"}),
             AS_SKILL);
    }
    return type;
}

/* Their entity types; `named` pairs each with its slot's name. */
static json_t *send_vocabularies(Case *t, const json_t *descriptors, bool named)
{
    json_t *types = parse(t, "[]");
    for (size_t i = 0; i < json_array_size(descriptors); i++) {
        const json_t *descriptor = json_array_get(descriptors, i);
        const char *type = send_vocabulary(t, descriptor);
        json_array_append_new(types, named ? json_pack("[s, s?]", type, json_text_at(descriptor, "name"))
                                           : json_string(type));
    }
    return types;
}

static void send_keyword_intent(Case *t, json_t *data)
{
    json_t *groups = parse(t, "[]");
    for (size_t i = 0; i < json_array_size(json_at(data, "one_of")); i++)
        json_array_append(groups, send_vocabularies(t, json_array_get(json_at(data, "one_of"), i), false));
    json_object_set(data, "at_least_one", groups);
    json_object_set(data, "requires", send_vocabularies(t, json_at(data, "required"), true));
    json_object_set(data, "optional", send_vocabularies(t, json_at(data, "optional"), true));
    json_object_set(data, "excludes", send_vocabularies(t, json_at(data, "excluded"), false));
    emit(t, "register_intent", dump(t, data), AS_SKILL);
}

static void detach_skill(Case *t, void *skill_id)
{
    let(t, "owner", skill_id);
    emit(t, "detach_skill", J({"skill_id": "$owner"}), AS_SKILL);
}

static void send_in_legacy_dialect(Case *t, const char *topic, json_t *data)
{
    const char *skill_id = json_text_at(data, "skill_id");
    const char *name = json_text_at(data, "intent_name") ?: json_text_at(data, "entity_name");
    let(t, "owner", skill_id);
    let(t, "posed_in", json_at(data, "lang"));
    let(t, "qualified", text(t, "%s:%s", skill_id, name ?: ""));
    json_merge(data, parse(t, J({"name": "$qualified", "file_name": ""})));
    json_object_set(data, "blacklisted_words", json_at(data, "blacklist") ?: parse(t, "[]"));
    if (first_time(t, text(t, "detach %s", skill_id)))
        defer(t, detach_skill, (void *)skill_id);

    if (g_str_equal(topic, REGISTER_KEYWORD))
        send_keyword_intent(t, data);
    else if (g_str_equal(topic, REGISTER_TEMPLATE))
        emit(t, "padatious:register_intent", dump(t, data), AS_SKILL);
    else if (g_str_equal(topic, REGISTER_ENTITY))
        emit(t, "padatious:register_entity", dump(t, data), AS_SKILL);
    else if (g_str_equal(topic, DEREGISTER_INTENT))
        emit(t, "detach_intent", J({"intent_name": "$qualified"}), AS_SKILL);
    else if (g_str_equal(topic, DEREGISTER_SKILL))
        detach_skill(t, (void *)skill_id);
    else
        needs_spec_registrations(t);
}

void pose_again_in_legacy_dialect(Case *t)
{
    const json_t *posed = posed_so_far(t);
    forget_posed(t);
    via_legacy(t);
    for (size_t i = 0; i < json_array_size(posed); i++) {
        const json_t *message = json_array_get(posed, i);
        if (json_is_true(json_at(message, "scoped")))
            needs_spec_registrations(t);
        send_in_legacy_dialect(t, json_text_at(message, "topic"), copy(t, json_at(message, "data")));
        let_stack_react(t);
    }
}
