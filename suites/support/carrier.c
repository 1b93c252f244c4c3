#include "support/carrier.h"

#include "base/pattern.h"

#include <stdlib.h>
#include <string.h>

const Profile configured_device = {
    .name = "configured-device",
    .needs = CORE | SKILLS,
    .setup.config = J({"lang": "it-IT", "secondary_langs": ["en-US", "de-DE", "fr-FR", "es-ES", "pt-PT"],
                       "site_id": "hub-site", "skills": {"blacklisted_skills": ["denied-by-config"]},
                       "location": {"timezone": {"code": "Asia/Tokyo"}}}),
};

static const char *const chains[] = {"audio", "utterance", "metadata", "intent", "dialog", "tts"};

/* Each with a pattern for its wire type. */
static json_t *registered_fields(Case *t)
{
    json_t *strings = parse(t, J({"@all": ["@array", {"@each": "@string"}]}));
    json_t *handlers =
        parse(t, J({"@all": ["@array", {"@each": {"skill_id": "@text", "activated_at": "@number"}}]}));
    json_t *fields = parse(t, fill(t, J({
        "lang": "@text", "secondary_langs": $1, "output_lang": "@text", "stt_lang": "@text",
        "request_lang": "@text", "detected_lang": "@text", "pipeline": $1,
        "intent_context": "@object", "active_handlers": $2, "converse_handlers": $2,
        "response_mode": {"skill_id": "@text", "expires_at": "@number"}, "fallback_handlers": $1,
        "persona_id": "@string", "blacklisted_skills": $1, "blacklisted_intents": $1,
        "blacklisted_pipelines": $1, "site_id": "@string", "location": "@object"}), strings, handlers));
    const char *lists = J({"$1_transformers": $2, "blacklisted_$1_transformers": $2});
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++)
        json_object_update(fields, parse(t, fill(t, lists, chains[i], strings)));
    return fields;
}

const char *all_fields_as(Case *t, const char *value)
{
    json_t *session = registered_fields(t), *type;
    const char *name;
    json_object_foreach (session, name, type)
        json_object_set(session, name, parse(t, value));
    return dump(t, session);
}

const char *well_typed_session(Case *t)
{
    json_t *pattern = registered_fields(t), *type;
    const char *name;
    json_object_foreach (pattern, name, type)
        json_object_set(pattern, name, parse(t, fill(t, J({"@either": ["@absent", $1]}), type)));
    return merged(t, dump(t, pattern), J({"session_id": "@text"}));
}

const char *full_session(Case *t)
{
    json_t *session = parse(t, fill(t, J({
        "session_id": "$session", "lang": "en-GB", "secondary_langs": ["fr-FR", "de-DE"],
        "output_lang": "en-AU", "stt_lang": "en-IE", "request_lang": "en-NZ", "detected_lang": "en-CA",
        "pipeline": ["first"], "intent_context": {"topic": {"value": "tea", "expires_at": 4102444800}},
        "active_handlers": [{"skill_id": "$skill_active", "activated_at": $1}],
        "converse_handlers": [{"skill_id": "$skill_talking", "activated_at": $1}],
        "response_mode": {"skill_id": "$skill_talking", "expires_at": 4102444800},
        "fallback_handlers": ["$skill_z", "$skill_a"], "persona_id": "$id_persona",
        "blacklisted_skills": ["$skill_denied"], "blacklisted_intents": ["$skill_denied:go"],
        "blacklisted_pipelines": ["tiered"], "site_id": "attic",
        "location": {"lat": 38.5, "lon": -9.25, "tz": "Europe/Lisbon"}}), (long)unix_time() - 1));
    const char *lists = J({"$1_transformers": ["$1-z", "$1-a"], "blacklisted_$1_transformers": ["$1-x"]});
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++)
        json_object_update(session, parse(t, fill(t, lists, chains[i])));
    return dump(t, session);
}

const char *still_holding(Case *t, const char *session)
{
    json_t *pattern = parse(t, session);
    const char *lists[] = {"active_handlers", "converse_handlers"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const json_t *first = json_array_get(json_object_get(pattern, lists[i]), 0);
        if (first)
            json_object_set(pattern, lists[i], parse(t, fill(t, J({"@has": $1}), first)));
    }
    return dump(t, pattern);
}

const json_t *session_in(const Frame *frame)
{
    return json_at(frame->context, "session");
}

static const char *joined(Case *t, const char *list, const char *separator, const char *item)
{
    return list ? text(t, "%s%s%s", list, separator, item) : item;
}

static const char *fault_of(Case *t, const json_t *session, const json_t *pattern)
{
    if (!json_is_object(session))
        return "no session";
    g_autofree char *differences = pattern_differences(pattern, session);
    g_auto(GStrv) each = g_strsplit(differences ?: "", "; ", -1);
    const char *missing = NULL, *unwanted = NULL;
    for (char **difference = each; *difference; difference++) {
        const char **list = g_str_has_suffix(*difference, " is missing") ? &missing : &unwanted;
        *list = joined(t, *list, ", ", text(t, "%.*s", (int)strcspn(*difference, " "), *difference));
    }
    const char *fault = missing ? text(t, "lacks %s", missing) : NULL;
    return unwanted ? joined(t, fault, "; ", text(t, "has unwanted %s", unwanted)) : fault;
}

static int by_topic(const void *one, const void *other)
{
    return strcmp((*(const Frame *const *)one)->type, (*(const Frame *const *)other)->type);
}

const char *session_faults(Case *t, const Scope *scope, const char *selector, const char *pattern)
{
    const Frame **all = (const Frame **)all_frames(t, scope, selector);
    size_t count = g_strv_length((char **)all), alike = 0;
    qsort((void *)all, count, sizeof(const Frame *), by_topic);

    matches(t, NULL, pattern); /* refuses a mistyped operator */
    json_t *wanted = parse(t, pattern), *topics_by_fault = copy(t, NULL), *topics;
    EACH_FRAME (frame, all) {
        const json_t *session = session_in(frame);
        const char *fault =
            matches(t, session, pattern) && json_is_object(session) ? NULL : fault_of(t, session, wanted);
        const char *earlier = fault ? json_string_value(json_object_get(topics_by_fault, fault)) : NULL;
        if (fault)
            json_object_set_new(topics_by_fault, fault, json_string(joined(t, earlier, ", ", frame->type)));
        alike += fault && json_object_size(topics_by_fault) == 1;
    }
    const char *seen = count ? NULL : "missing", *fault;
    json_object_foreach (topics_by_fault, fault, topics)
        seen = joined(t, seen, " | ",
                      alike == count ? fault : text(t, "%s: %s", json_string_value(topics), fault));
    return seen;
}

const char *other_keys(Case *t, const json_t *object, const char *known)
{
    const char *key, *others = NULL;
    json_t *value, *allowed = parse(t, known);
    json_object_foreach ((json_t *)object, key, value)
        if (!json_object_get(allowed, key))
            others = joined(t, others, ", ", key);
    return others;
}

void let_store_catch_up(Case *t, const Turn *turn, const Frame *decided)
{
    if (g_strcmp0(json_text_at(session_in(decided), "session_id"), "default") != 0)
        return;
    await_frame(t, after(t, turn, decided), "ovos.session.update_default");
    let_stack_react(t);
}

const Frame *unmatched_turn(Case *t, const char *context)
{
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), context);
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    let_store_catch_up(t, turn, end);
    return end;
}

const Frame *default_turn(Case *t, const char *fields)
{
    return unmatched_turn(t, nested(t, "session", merged(t, fields, J({"session_id": "default"}))));
}

/* No message can empty the store, so a plugin does. Its own turn is on a named session, which core does not
 * write back. */
static void empty_default_session(Case *t, G_GNUC_UNUSED void *data)
{
    Turn *turn = say(t, "$word", J({"session_id": "$session_housekeeping", "pipeline": ["tiered-low"]}));
    Call *call = given_call(t, "tiered.match_low");
    run_python(
        t, call,
        PY(from ovos_bus_client.session import SessionManager; SessionManager.reset_default_session()));
    dismiss(t, call);
    await_frame(t, turn, END_MARKER);
    let_stack_react(t); /* core may yet broadcast the old session, and hear it */
}

void use_fresh_default_session(Case *t)
{
    empty_default_session(t, NULL);
    defer(t, empty_default_session, NULL);
}
