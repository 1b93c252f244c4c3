/* The shape of every session, and its way from a request to the answer. A session is copied from frame to
 * frame, so no finding names the topic. */
#include "support/answers.h"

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

/* Both sessions are there, and one is the other's. */
static bool share_a_session(const json_t *request, const Heard *answer)
{
    return field_is(named_session(request), "session_id", answer->session_id);
}

/* What is empty or malformed counts as left out. */
static bool is_set(Watch *w, const char *name, const json_t *value)
{
    return wire_type(name) && !value_matches(w, value, J("@empty")) &&
           value_matches(w, value, wire_type(name));
}

/* A tag may be written in its standard form, and a record may gain keys or run out. */
static bool is_carried(const char *name, const json_t *sent, const json_t *carried)
{
    if (g_str_has_suffix(name, "lang") || g_str_has_suffix(name, "langs") || json_is_object(sent))
        return carried || g_str_equal(name, "intent_context") || g_str_equal(name, "response_mode");
    return json_same(sent, carried);
}

static Fit carries_the_fields(Watch *w, const json_t *request, const Heard *answer)
{
    if (!share_a_session(request, answer))
        return FIT_UNRELATED;
    EACH_MEMBER (name, value, named_session(request))
        if (is_set(w, name, value) && !is_carried(name, value, json_object_get(answer->session, name)))
            return FIT_BROKEN;
    return json_object_size(named_session(request)) > 1 ? FIT_KEPT : FIT_IDLE;
}

MONITOR(
    "SESSION-1/4/propagated-unchanged", .label = "each answer has the fields of its request's session",
    .topics = QUERIES,
    .passes =
        J([{"type": "ovos.intent.list", "context": {"session": {"session_id": "a", "site_id": "b", "pipeline": []}}},
           {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a", "site_id": "b"}}}]),
    .fails = J([{"type": "ovos.intent.list.response"},
                {"type": "ovos.intent.list", "context": {"session": {"session_id": "a", "site_id": "b"}}},
                {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a"}}}]))
{
    rule_answers(w, frame, carries_the_fields, "the fields as they were",
                 "an answer that drops or changes a field");
}

static Fit carries_unknown_keys(Watch *w, const json_t *request, const Heard *answer)
{
    if (!share_a_session(request, answer))
        return FIT_UNRELATED;
    Fit fit = FIT_IDLE;
    EACH_MEMBER (name, value, named_session(request)) {
        if (wire_type(name) || value_matches(w, value, J("@empty")))
            continue;
        if (!json_object_get(answer->session, name))
            return FIT_BROKEN;
        fit = FIT_KEPT;
    }
    return fit;
}

MONITOR(
    "SESSION-1/2.4/unknown-key-kept", .label = "each answer has the unknown keys of its request's session",
    .topics = QUERIES,
    .passes = J([{"type": "ovos.intent.list", "context": {"session": {"session_id": "a", "x": 1}}},
                 {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a", "x": 1}}}]),
    .fails = J([{"type": "ovos.intent.list.response"},
                {"type": "ovos.intent.list", "context": {"session": {"session_id": "a", "x": 1}}},
                {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a"}}}]))
{
    rule_answers(w, frame, carries_unknown_keys, "every key", "an answer that drops an unknown key");
}

static Fit adds_no_field(Watch *w, const json_t *request, const Heard *answer)
{
    if (!share_a_session(request, answer))
        return FIT_UNRELATED;
    EACH_MEMBER (name, value, answer->session)
        if (!json_object_get(named_session(request), name) && is_set(w, name, value))
            return FIT_BROKEN;
    return FIT_KEPT;
}

MONITOR(
    "SESSION-1/4.1/nothing-synthesized", .label = "no answer adds a field to a named session",
    .topics = QUERIES,
    .passes = J([{"type": "ovos.intent.list", "context": {"session": {"session_id": "a"}}},
                 {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a", "x": 1}}}]),
    .fails =
        J([{"type": "ovos.intent.list.response"},
           {"type": "ovos.intent.list", "context": {"session": {"session_id": "a"}}},
           {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a", "lang": "en"}}}]))
{
    rule_answers(w, frame, adds_no_field, "only the request's fields", "an answer that adds a field");
}
