#include "support/registrations.h"

#include <string.h>

#define INTENT_REPLY "intent.service.intent.reply"

/* registrations.h says which cases run alone for these. */
WORKAROUND(lone_intent_removals, "adapt-deregistration-undoes-another");
WORKAROUND(lone_skill_removals, "padatious-walks-tables-unlocked");

static json_t *identity_of(Case *t, const char *topic, const char *name)
{
    const char *whole = expand(t, name), *colon = strchr(whole, ':');
    json_t *identity = copy(t, NULL);
    json_object_set_new(identity, "skill_id", json_stringn(whole, strcspn(whole, ":")));
    if (colon) {
        const char *key = g_str_has_prefix(topic, "ovos.entity.") ? "entity_name" : "intent_name";
        json_object_set_new(identity, key, json_string(colon + 1));
        json_object_set_new(identity, "lang", json_string("en-US"));
    }
    return identity;
}

static void deregister_skill(Case *t, void *context)
{
    emit(t, DEREGISTER_SKILL, fill(t, J({"skill_id": $1}), json_at(parse(t, context), "skill_id")), context);
}

json_t *announcements(Case *t)
{
    return notes(t, "announcements");
}

const char *without_announced(Case *t)
{
    json_t *skills = parse(t, "[]"), *messages = announcements(t);
    for (size_t i = 0; i < json_array_size(messages); i++)
        json_array_append(skills, json_at(json_array_get(messages, i), "data.skill_id"));
    return fill(t, J({"blacklisted_skills": $1}), skills);
}

static Scope *announce_with(Case *t, const char *topic, const char *name, const char *fields,
                            const char *session_id, const char *context_changes)
{
    json_t *data = identity_of(t, topic, name);
    const char *session = session_id ? fill(t, J({"session_id": $1}), expand(t, session_id)) : J("@absent");
    const char *context =
        fill(t, J({"skill_id": $1, "session": $2}), json_at(data, "skill_id"), parse(t, session));
    if (strstr(topic, ".register") && first_time(t, context))
        defer(t, deregister_skill, (void *)context);

    json_object_update(data, parse(t, fields));
    drop_absent_members(data);
    json_array_append_new(announcements(t), json_pack("{s:s, s:O, s:b}", "topic", topic, "data", data,
                                                      "scoped", session_id != NULL));
    return emit(t, topic, dump(t, data), merged(t, context, context_changes));
}

Scope *announce(Case *t, const char *topic, const char *name, const char *fields, const char *session_id)
{
    return announce_with(t, topic, name, fields, session_id, NULL);
}

Scope *announce_from(Case *t, const char *source, const char *topic, const char *name, const char *fields)
{
    return announce_with(t, topic, name, fields, NULL,
                         fill(t, J({"skill_id": $1}), source ? expand(t, source) : "@absent"));
}

Scope *register_template(Case *t, const char *intent, const char *fields)
{
    return announce(t, REGISTER_TEMPLATE, intent, fields, NULL);
}

Scope *register_keyword(Case *t, const char *intent, const char *fields)
{
    return announce(t, REGISTER_KEYWORD, intent, fields, NULL);
}

Scope *register_entity(Case *t, const char *entity, const char *fields)
{
    return announce(t, REGISTER_ENTITY, entity, fields, NULL);
}

const char *phrase_fields(Case *t, const char *topic, const char *intent, const char *phrase)
{
    if (g_str_equal(topic, REGISTER_TEMPLATE))
        return fill(t, J({"samples": [$1]}), expand(t, phrase));
    /* Early releases of adapt refuse a payload that omits a role. */
    return fill(t, J({"required": [{"name": "$1_phrase", "samples": [$2]}],
                      "optional": [], "one_of": [], "excluded": []}),
                strchr(expand(t, intent), ':') + 1, expand(t, phrase));
}

const Frame *ask_for_intent(Case *t, const char *utterance, const char *session)
{
    const char *data =
        fill(t, J({"utterance": $1, "lang": $2}), expand(t, utterance), json_at(parse(t, session), "lang"));
    Scope *asked = emit_turn(t, "intent.service.intent.get", data, nested(t, "session", session),
                             INTENT_REPLY, INTENT_REPLY);
    return await_frame(t, asked, INTENT_REPLY);
}

const char *registration_topic(Case *t, const Scope *sent, const char *topic)
{
    const char *legacy = g_str_equal(topic, REGISTER_KEYWORD) ? LEGACY_KEYWORD : LEGACY_TEMPLATE;
    await_frame(t, sent, text(t, "%s|%s", topic, legacy));
    if (first_frame(t, sent, legacy)->missing || !await_frame(t, sent, topic)->missing)
        return topic;
    via_legacy(t);
    return legacy;
}
