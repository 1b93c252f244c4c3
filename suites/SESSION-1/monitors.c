/* The shape of every session. A session is copied from frame to frame, so no finding names the topic. */
#include "support/monitor.h"

#define STRINGS J({"@all": ["@array", {"@each": "@string"}]})
#define HANDLERS J({"@all": ["@array", {"@each": {"skill_id": "@text", "activated_at": "@number"}}]})
#define LOCATION \
    J({"lat": {"@either": ["@absent", {"@between": [-90, 90]}]}, "lon": {"@either": ["@absent", {"@between": [-180, 180]}]}, "tz": {"@either": ["@absent", "@text"]}})

/* The pattern of a registered field, or NULL. */
static const char *wire_type(const char *name)
{
    static const char *const types[][2] = {
        {"session_id lang output_lang stt_lang request_lang detected_lang", J("@text")},
        {"persona_id site_id", J("@string")},
        {"secondary_langs pipeline fallback_handlers blacklisted_skills blacklisted_intents "
         "blacklisted_pipelines",
         STRINGS},
        {"audio_transformers utterance_transformers metadata_transformers intent_transformers "
         "dialog_transformers tts_transformers",
         STRINGS},
        {"blacklisted_audio_transformers blacklisted_utterance_transformers blacklisted_metadata_transformers "
         "blacklisted_intent_transformers blacklisted_dialog_transformers blacklisted_tts_transformers",
         STRINGS},
        {"active_handlers converse_handlers", HANDLERS},
        {"response_mode", J({"skill_id": "@text", "expires_at": "@number"})},
        {"intent_context", J("@object")},
        {"location", LOCATION},
    };
    static GHashTable *by_name;
    if (g_once_init_enter(&by_name)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
            g_autofree char **names = g_strsplit(types[i][0], " ", -1);
            for (char **each = names; *each; each++)
                g_hash_table_insert(table, *each, (void *)types[i][1]);
        }
        g_once_init_leave(&by_name, table);
    }
    return g_hash_table_lookup(by_name, name);
}

MONITOR("SESSION-1/2/no-null-fields", .label = "no field of a session is null", .topics = "*",
        .passes = J([{"type": "a.b", "context": {"session": {"lang": "en", "unclaimed": null}}}]),
        .fails = J([{"type": "a.b", "context": {"session": {"lang": null}}}]))
{
    EACH_MEMBER (name, value, frame->session)
        if (json_is_null(value) && wire_type(name))
            rule_broken(w, "a value, or no such field", worded(w, "%s is null", name));
    if (json_object_size(frame->session))
        rule_kept(w);
}

MONITOR("SESSION-1/3/wire-types", .label = "each field of a session has its wire type", .topics = "*",
        .passes = J([{"type": "a.b", "context": {"session": null}},
                     {"type": "a.b", "context": {"session": {"pipeline": ["a"], "location": {"lat": 1}}}}]),
        .fails = J([{"type": "a.b", "context": {"session": {"pipeline": ["a", 5]}}}]))
{
    if (!frame->session || json_is_null(frame->session))
        return;
    rule_holds_if(w, json_is_object(frame->session), "a session that is an object", "a session that is not");
    EACH_MEMBER (name, value, frame->session) {
        const char *type = json_is_null(value) ? NULL : wire_type(name);
        if (type && !value_matches(w, value, type))
            rule_broken(w, "the registered type", worded(w, "%s is malformed", name));
    }
}

/* Among the first `count`. The case of a tag means nothing. */
static bool lists_tag(const json_t *tags, size_t count, const json_t *tag)
{
    for (size_t i = 0; json_is_string(tag) && i < count; i++)
        if (!g_ascii_strcasecmp(json_string_value(json_array_get(tags, i)) ?: "", json_string_value(tag)))
            return true;
    return false;
}

MONITOR(
    "SESSION-1/3.2.2/secondary-excludes-lang", .label = "no secondary_langs holds lang", .topics = "*",
    .passes = J([{"type": "a.b", "context": {"session": {"lang": "en-US", "secondary_langs": ["en-GB"]}}}]),
    .fails =
        J([{"type": "a.b", "context": {"session": {"lang": "en-US", "secondary_langs": ["de", "en-us"]}}}]))
{
    const json_t *tags = json_object_get(frame->session, "secondary_langs"),
                 *lang = json_object_get(frame->session, "lang");
    if (json_array_size(tags) && json_string_length(lang))
        rule_holds_if(w, !lists_tag(tags, json_array_size(tags), lang), "other languages only",
                      "secondary_langs holds lang");
}

#define MOST_TAGS 256

MONITOR("SESSION-1/3.2.2/secondary-has-no-duplicates", .label = "no secondary_langs repeats a tag",
        .topics = "*",
        .passes = J([{"type": "a.b", "context": {"session": {"secondary_langs": ["de", "fr"]}}}]),
        .fails = J([{"type": "a.b", "context": {"session": {"secondary_langs": ["de", "fr", "de"]}}}]))
{
    const json_t *tags = json_object_get(frame->session, "secondary_langs");
    for (size_t i = 1; i < MIN(json_array_size(tags), MOST_TAGS); i++)
        rule_holds_if(w, !lists_tag(tags, i, json_array_get(tags, i)), "each tag once",
                      "secondary_langs repeats a tag");
}

MONITOR(
    "SESSION-1/2.5/rejection-shape",
    .label = "each rejection names a topic and the reason, and has no session",
    .topics = "ovos.session.rejected",
    .passes =
        J([{"type": "ovos.session.rejected", "data": {"msg_type": "a.b", "reason": "malformed_carrier"}}]),
    .fails = J([{"type": "ovos.session.rejected", "data": {"msg_type": "a.b", "reason": "malformed_carrier"},
                 "context": {"session": {}}}]))
{
    rule_pattern(w, J({"data": {"msg_type": "@string", "reason": "malformed_carrier"},
                       "context": {"@either": ["@absent", {"session": "@absent"}]}}));
}
