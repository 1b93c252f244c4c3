#include "support/registrations.h"

#include "support/legacy_registration.h"

#include <string.h>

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
    let(t, "leaving", json_at(parse(t, context), "skill_id"));
    emit(t, DEREGISTER_SKILL, J({"skill_id": "$leaving"}), context);
}

/* One deregistration for each skill and scope, however much the skill registers. */
static void deregister_at_end(Case *t, const char *context)
{
    if (first_time(t, context))
        defer(t, deregister_skill, (void *)context);
}

Scope *announce(Case *t, const char *topic, const char *name, const char *fields, const char *session_id)
{
    json_t *data = identity_of(t, topic, name);
    let(t, "announcer", json_at(data, "skill_id"));
    let(t, "announced_in",
        parse(t, session_id ? text(t, "{\"session_id\": \"%s\"}", session_id) : "\"@absent\""));
    const char *context = dump(t, parse(t, J({"skill_id": "$announcer", "session": "$announced_in"})));
    if (strstr(topic, ".register"))
        deregister_at_end(t, context);

    const char *key;
    json_t *value;
    json_t *changes = parse(t, fields ?: "{}");
    json_object_foreach (changes, key, value)
        if (g_strcmp0(json_string_value(value), "@absent") == 0)
            json_object_del(data, key);
        else
            json_object_set(data, key, value);
    note_posed(t, topic, data, session_id != NULL);
    return emit(t, topic, dump(t, data), context);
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
    let(t, "phrase", expand(t, phrase));
    let(t, "phrase_name", text(t, "%s_phrase", strchr(expand(t, intent), ':') + 1));
    if (g_str_equal(topic, REGISTER_TEMPLATE))
        return dump(t, parse(t, J({"samples": ["$phrase"]})));
    /* Early releases of adapt refuse a payload that omits a role. */
    return dump(t, parse(t, J({"required": [{"name": "$phrase_name", "samples": ["$phrase"]}],
                               "optional": [], "one_of": [], "excluded": []})));
}

const char *registration_topic(Case *t, const Scope *sent, const char *topic, const char *legacy)
{
    await_frame(t, sent, text(t, "%s|%s", topic, legacy));
    if (first_frame(t, sent, legacy)->missing || !await_frame(t, sent, topic)->missing)
        return topic;
    via_legacy(t);
    return legacy;
}
