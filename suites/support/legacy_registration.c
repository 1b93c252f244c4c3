#include "support/legacy_registration.h"

#include "support/registrations.h"

static void emit_as(Case *t, const char *skill_id, const char *topic, const char *data)
{
    emit(t, topic, data, fill(t, J({"skill_id": $1, "session": "@absent"}), skill_id));
}

/* Sends a vocabulary's words, and gives its entity type, which adapt wants to start with the skill's id. */
static const char *send_vocabulary(Case *t, const json_t *intent, const json_t *descriptor)
{
    const char *skill_id = json_text_at(intent, "skill_id");
    char *prefix = g_strdelimit((char *)text(t, "%s", skill_id), ".-", '_');
    const char *type = text(t, "%s%s", prefix, json_text_at(descriptor, "name") ?: "");
    const json_t *samples = json_at(descriptor, "samples");
    for (size_t i = 0; i < json_array_size(samples); i++)
        emit_as(t, skill_id, "register_vocab",
                fill(t, J({"entity_value": $1, "entity_type": $2, "lang": $3}), json_array_get(samples, i),
                     type, json_at(intent, "lang")));
    return type;
}

/* Their entity types; `named` pairs each with its slot's name. */
static json_t *send_vocabularies(Case *t, const json_t *intent, const json_t *descriptors, bool named)
{
    json_t *types = parse(t, "[]");
    for (size_t i = 0; i < json_array_size(descriptors); i++) {
        const json_t *descriptor = json_array_get(descriptors, i);
        const char *type = send_vocabulary(t, intent, descriptor);
        json_array_append_new(types, named ? json_pack("[s, s?]", type, json_text_at(descriptor, "name"))
                                           : json_string(type));
    }
    return types;
}

static void send_keyword_intent(Case *t, json_t *data)
{
    json_t *groups = parse(t, "[]"), *one_of = json_at(data, "one_of");
    for (size_t i = 0; i < json_array_size(one_of); i++)
        json_array_append(groups, send_vocabularies(t, data, json_array_get(one_of, i), false));
    json_object_set(data, "at_least_one", groups);
    json_object_set(data, "requires", send_vocabularies(t, data, json_at(data, "required"), true));
    json_object_set(data, "optional", send_vocabularies(t, data, json_at(data, "optional"), true));
    json_object_set(data, "excludes", send_vocabularies(t, data, json_at(data, "excluded"), false));
    emit_as(t, json_text_at(data, "skill_id"), LEGACY_KEYWORD, dump(t, data));
}

static void detach_skill(Case *t, void *skill_id)
{
    emit_as(t, skill_id, "detach_skill", fill(t, J({"skill_id": $1}), (const char *)skill_id));
}

static bool send_in_legacy_dialect(Case *t, const char *topic, json_t *data)
{
    const char *skill_id = json_text_at(data, "skill_id");
    const char *name = text(t, "%s:%s", skill_id, json_text_at(data, "intent_name") ?: json_text_at(data, "entity_name") ?: "");
    json_merge(data, parse(t, fill(t, J({"name": $1, "file_name": ""}), name)));
    json_object_set(data, "blacklisted_words", json_at(data, "blacklist") ?: parse(t, "[]"));
    if (first_time(t, text(t, "detach %s", skill_id)))
        defer(t, detach_skill, (void *)skill_id);

    if (g_str_equal(topic, REGISTER_KEYWORD))
        send_keyword_intent(t, data);
    else if (g_str_equal(topic, REGISTER_TEMPLATE))
        emit_as(t, skill_id, LEGACY_TEMPLATE, dump(t, data));
    else if (g_str_equal(topic, REGISTER_ENTITY))
        emit_as(t, skill_id, LEGACY_ENTITY, dump(t, data));
    else if (g_str_equal(topic, DEREGISTER_INTENT))
        emit_as(t, skill_id, "detach_intent", fill(t, J({"intent_name": $1}), name));
    else if (g_str_equal(topic, DEREGISTER_SKILL))
        detach_skill(t, (void *)skill_id);
    else
        return false;
    return true;
}

bool repeat_in_legacy_dialect(Case *t)
{
    const json_t *messages = copy(t, announcements(t));
    json_array_clear(announcements(t));
    via_legacy(t);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        if (json_is_true(json_at(message, "scoped")) ||
            !send_in_legacy_dialect(t, json_text_at(message, "topic"), json_at(message, "data")))
            return false;
    }
    return true;
}
