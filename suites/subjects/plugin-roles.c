/* The rows of the specs that bind a transformer or a toolbox, judged on what it did in its service. */
#include "subjects/plugin-faults.h"
#include "subjects/plugin-visit.h"

#define ANY_TRANSFORMER FOR_KINDS(METADATA_TRANSFORMER, AUDIO_TRANSFORMER)
#define WITH_A_CONTEXT FOR_KINDS(METADATA_TRANSFORMER, TTS_TRANSFORMER)

static const json_t *given_result(Case *t, const json_t *account)
{
    const Kind *kind = case_row(t);
    const json_t *call = fact_of(json_at(account, "working.facts"), "returned", kind->method);
    if (!call)
        absent(t, text(t, "its %s did not return; PLUGIN/2/serves says why", kind->method));
    return call;
}

/* A call of `transform` that had an effect. The contexts are empty where there is none. */
typedef struct {
    const json_t *account, *call, *before, *in_place;
    json_t *after; /* what it returned, over what it changed in place */
} Deed;

static const json_t *last_of(const json_t *list)
{
    return json_array_get(list, json_array_size(list) - 1);
}

static Deed given_it_acts(Case *t)
{
    const Kind *kind = case_row(t);
    Deed deed = {loaded_plugin(t), .before = parse(t, NULL), .in_place = parse(t, NULL)};
    deed.call = given_result(t, deed.account);
    if (!matches(t, deed.call, kind->result))
        absent(t, "its result is of no use; TRANSFORM-1/9/output-shape says why");
    const json_t *value = json_at(deed.call, "value");
    if (!kind_is(kind, AUDIO_TRANSFORMER)) {
        deed.before = last_of(json_at(deed.call, "given"));
        deed.in_place = last_of(json_at(deed.call, "left"));
    }
    deed.after = copy(t, deed.in_place);
    json_merge(deed.after, last_of(value) ?: value);
    bool same_artifact =
        !json_is_array(value) || json_equal(json_at(value, "0"), json_at(deed.call, "given.0"));
    if (same_artifact && json_equal(deed.before, deed.after) &&
        !fact_of(json_at(deed.account, "working.facts"), "bus", NULL))
        absent(
            t,
            kind_is(kind, AUDIO_TRANSFORMER)
                ? "it changes nothing for a hum"
                : "it changed nothing: set conform.trigger or conform.context to something on which it acts");
    return deed;
}

/* `seen` is NULL if it held. */
static void judge(Case *t, const Deed *deed, const char *label, const char *seen, const char *expected)
{
    judge_part(t, NULL, label, seen ? defect_at(t, deed->account, deed->call, seen, expected) : NULL);
}

static const char *stamp_key(Case *t)
{
    const char *keys[] = {"metadata_transformer_ids", "dialog_transformer_ids", "tts_transformer_ids",
                          "audio_transformer_ids"};
    return keys[(const Kind *)case_row(t) - plugin_kinds];
}

static bool is_its_name(Case *t, const json_t *account, const char *name)
{
    return name && (field_is(account, "transformer.name", name) || field_is(subject_of(t), "name", name));
}

static bool names_it_last(Case *t, const Deed *deed, const json_t *context)
{
    return is_its_name(t, deed->account, json_string_value(last_of(json_at(context, stamp_key(t)))));
}

static const char *shown(Case *t, const json_t *value)
{
    return json_string_value(value) ? text(t, "'%s'", json_string_value(value))
           : value                  ? dump(t, value)
                                    : "none";
}

SUITE("TRANSFORM-1/1.1/id-syntax", ANY_TRANSFORMER)
{
    const Deed deed = {.account = loaded_plugin(t)};
    const char *labels[] = {"the name that it gives itself", "its entry point's"};
    const json_t *names[] = {json_at(deed.account, "transformer.name"), json_at(subject_of(t), "name")};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        judge(t, &deed, labels[i],
              matches(t, names[i], J({"@regex": "^[A-Za-z0-9._-]+$"})) ? NULL : shown(t, names[i]),
              "letters, digits, dots, hyphens and underscores");
}

SUITE("TRANSFORM-1/1.3/stamps-its-messages", ANY_TRANSFORMER)
{
    const Deed deed = given_it_acts(t);
    const char *expected = text(t, "its name last in %s", stamp_key(t));
    judge(t, &deed, "whatever it emits names it last", NULL, NULL);
    EACH_ITEM (use, json_at(deed.account, "working.facts"))
        if (field_is(use, "deed", "emit") && !names_it_last(t, &deed, json_at(use, "message.context")))
            judge(t, &deed, "whatever it emits names it last",
                  text(t, "%s does not", field(use, "message.type")), expected);
    judge(t, &deed, "so does a context that it changes in place",
          json_equal(deed.before, deed.in_place) || names_it_last(t, &deed, deed.in_place) ? NULL
                                                                                           : "it does not",
          expected);
}

SUITE("TRANSFORM-1/3.3/leaves-routing-alone", WITH_A_CONTEXT)
{
    const Deed deed = given_it_acts(t);
    for (const char *const *key = NAMES("source", "destination"); *key; key++)
        judge(t, &deed, "source and destination are as they were",
              fields_equal(deed.before, deed.after, NAMES(*key))
                  ? NULL
                  : text(t, "%s became %s", *key, shown(t, json_at(deed.after, *key))),
              "no change");
}

SUITE("TRANSFORM-1/4/declares-a-priority", ANY_TRANSFORMER)
{
    const Deed deed = {.account = loaded_plugin(t)};
    const json_t *priority = json_at(deed.account, "transformer.priority");
    judge(t, &deed, "it is an integer", json_is_integer(priority) ? NULL : shown(t, priority), "an integer");
}

static const char *raised_in(const json_t *round)
{
    EACH_ITEM (outcome, round)
        if (json_text_at(outcome, "raised"))
            return field(outcome, "raised");
    return NULL;
}

SUITE("TRANSFORM-1/7/re-entrant", ANY_TRANSFORMER)
{
    const Deed deed = given_it_acts(t);
    const json_t *before = json_at(deed.account, "at_once.0"), *at_once = json_at(deed.account, "at_once.1"),
                 *after = json_at(deed.account, "at_once.2");
    const char *label = "calls on many threads give what they give one by one";
    if (json_at(deed.account, "crowding.exit")) {
        judge(t, &deed, label, "its service ended", "the same");
        return;
    }
    if (!after || raised_in(before))
        absent(t, "it does not get through a few dozen calls in a minute, or raises for one of them");
    if (!raised_in(at_once) && !json_equal(before, after))
        absent(t, "its results vary even when it is called one by one");
    judge(t, &deed, label,
          raised_in(at_once)
              ?: json_equal(before, at_once) ? NULL
                                             : "other results",
          "the same");
}

SUITE("TRANSFORM-1/7/namespaces-its-keys", ANY_TRANSFORMER)
{
    const Deed deed = given_it_acts(t);
    /* Keys that a spec or OVOS's own base classes give a meaning are not the plugin's own. */
    const char *const *shared =
        NAMES("canceled", "cancel_reason", stamp_key(t), "session", "source", "destination", "lang",
              "stt_lang", "request_lang", "detected_lang", "lang_probability", "sample_rate", "sample_width",
              "channels", "voice_id");
    const char *bare = NULL;
    EACH_MEMBER (key, value, deed.after)
        if (!json_object_get(deed.before, key) && !g_strv_contains(shared, key) && !strpbrk(key, ".:"))
            bare = bare ? text(t, "%s %s", bare, key) : key;
    judge(t, &deed, "each key of its own has a prefix", bare, "none without");
}

SUITE("TRANSFORM-1/8.1/signals-with-both-keys", ANY_TRANSFORMER)
{
    const Deed deed = given_it_acts(t);
    const json_t *flag = json_at(deed.after, "canceled"), *reason = json_at(deed.after, "cancel_reason");
    if ((!flag || json_is_false(flag)) && !reason)
        absent(t, "this transformer does not cancel");
    judge(t, &deed, "it sets the flag and a reason",
          json_is_true(flag) && json_string_length(reason)
              ? NULL
              : text(t, "canceled is %s, and cancel_reason %s", shown(t, flag), shown(t, reason)),
          "true, and a text");
}

SUITE("TRANSFORM-1/9/output-shape", ANY_TRANSFORMER)
{
    const json_t *account = loaded_plugin(t), *bad = call_with_bad_result(t, account);
    given_result(t, account);
    if (bad && sought_in_vain(t, account, "working"))
        absent(t, sought_in_vain(t, account, "working"));
    judge_part(t, NULL, "it has the shape of its type", bad ? bad_result(t, account, bad) : NULL);
}

SUITE("TRANSFORM-1/9/context-key-shapes", WITH_A_CONTEXT)
{
    const Deed deed = given_it_acts(t);
    const char *label = "an entry that it writes is shared, its own or the skill's";
    judge(t, &deed, label, NULL, NULL);
    EACH_MEMBER (key, entry, json_at(deed.after, "session.intent_context")) {
        const char *colon = strchr(key, ':'),
                   *owner = colon ? text(t, "%.*s", (int)(colon - key), key) : NULL;
        if (colon && !json_object_get(json_at(deed.before, "session.intent_context"), key) &&
            (strchr(colon + 1, ':') ||
             !(is_its_name(t, deed.account, owner) || field_is(deed.before, "skill_id", owner))))
            judge(t, &deed, label, key, "KEY, or its name, a colon and KEY");
    }
}

SUITE("TRANSFORM-1/9/does-not-wait-on-the-bus", ANY_TRANSFORMER)
{
    const Deed deed = given_it_acts(t);
    const char *wait = NULL;
    EACH_ITEM (use, json_at(deed.account, "working.facts"))
        if (g_str_has_prefix(field(use, "deed"), "wait_"))
            wait = wait ?: text(t, "it calls %s", field(use, "deed"));
    judge(t, &deed, "it waits for no response and no message", wait, "no wait");
}

SUITE("TOOLS-1/3/names-unique-in-toolbox", FOR_KINDS(TOOLBOX, TOOLBOX))
{
    Deed deed = {.account = loaded_plugin(t)};
    deed.call = given_result(t, deed.account);
    const json_t *tools = json_at(deed.call, "value");
    if (!json_array_size(tools) || call_with_bad_result(t, deed.account))
        absent(t, "it lists no tools");
    EACH_ITEM (tool, tools)
        judge(t, &deed, "each name is listed once",
              item_like(tools, tool, NAMES("name")) == tool
                  ? NULL
                  : text(t, "%s is there twice", field(tool, "name")),
              "each name once");
}
