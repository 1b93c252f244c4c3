/* The duties of a transformer itself, from all sections, judged on real ones. They are called directly in the
 * skill host, on a bus of their own: in core, the orchestrator's repairs would hide their faults. */
#include "support/own_bus.h"

#include <string.h>

typedef struct {
    CaseInfo info;
    const char *chain, *group, *entry_point;
    const char *trigger; /* an utterance on which it acts */
    const char *lesson;  /* a message that it must hear first, or NULL */
    const char *reason;  /* the reserved reason that fits, if it cancels */
} Transformer;

static const Transformer transformers[] = {
    {CASE("ahocorasick-ner", .packages = "ahocorasick-ner", .subjects = "opm.transformer.intent"), "intent",
     "opm.transformer.intent", "ovos-ahocorasick-ner-plugin", "paint it $word_entity and $word_other",
     .lesson = J(["padatious:register_entity",
                  {"skill_id": "$skill", "name": "colour", "lang": "en-US", "samples": ["$word_entity"]}])},
    {CASE("utterance-cancel", .packages = "ovos-utterance-plugin-cancel",
          .subjects = "opm.transformer.text neon.plugin.text"),
     "utterance", "opm.transformer.text", "ovos-utterance-cancel-plugin", "paint it oh cancel that",
     .reason = "stop_word"},
};
#define INTENT_TRANSFORMER .table = &transformers[0], .table_rows = 1, .row_size = sizeof(Transformer)
#define UTTERANCE_TRANSFORMER .table = &transformers[1], .table_rows = 1, .row_size = sizeof(Transformer)

#define IDLE "paint it $word_other"
#define ITS_NAME J({"@either": [$own_name, $entry_point]})

/* The case's row, or the subject in its place. */
static Transformer transformer(Case *t)
{
    Transformer row = *(const Transformer *)case_row(t);
    if (!judges_subject(t))
        return row;
    if (!g_str_equal(row.entry_point, expand(t, "$subject")))
        row = (Transformer){.chain = row.chain, .entry_point = expand(t, "$subject")};
    row.group = expand(t, "$subject_group");
    return row;
}

static bool takes_a_match(Case *t)
{
    return g_str_equal(transformer(t).chain, "intent");
}

static const char *trigger(Case *t)
{
    const char *users_own = judges_subject(t) ? json_string_value(configured(t, "conform.trigger")) : NULL;
    if (!users_own && !transformer(t).trigger)
        absent(t, "--config names no utterance on which it acts: set conform.trigger");
    return users_own ?: expand(t, transformer(t).trigger);
}

/* Leaves the host with `entry`, `plugin`, the text of what that `emitted`, and `transform(said, context)`. */
static void load_plugin(Case *t)
{
    let(t, "chain", transformer(t).chain);
    let(t, "group", transformer(t).group);
    let(t, "entry_point", transformer(t).entry_point);
    let(t, "context", parse(t, J({
        "source": "$peer", "destination": "skills", "lang": "en-US", "session": {"session_id": "$session"}})));
    run_python(t, host(t), PY(from importlib.metadata import entry_points;
                              entry = list(entry_points(group=$group, name=$entry_point))[0];
                              plugin = entry.load()()));
    bind_to_own_bus(t, "plugin", transformer(t).lesson);
    run_python(t, host(t), PY(emitted = []; own_bus.on("message", emitted.append)));
    if (takes_a_match(t))
        run_python(t, host(t), PY(
            from ovos_plugin_manager.templates.pipeline import IntentHandlerMatch;
            transform = lambda said, context: plugin.transform(IntentHandlerMatch(
                match_type="$skill:paint", skill_id=$skill, utterance=said,
                match_data={"colour": $word_engine, "thing": "it"}))));
    else
        run_python(t, host(t), PY(transform = lambda said, context: plugin.transform([said], context)));
}

/* Leaves the host with the `context` that the plugin was given. */
static const Frame *transform(Case *t, const char *said)
{
    return try_python(t, host(t), fill(t, PY(context = $context; transform($1, context)), said));
}

/* Loads the plugin, and gives what it returns for its trigger. */
static const Frame *given_it_acts(Case *t)
{
    load_plugin(t);
    const json_t *idle_slots = json_at(transform(t, expand(t, IDLE))->data, "value.match_data");
    const Frame *result = transform(t, trigger(t));
    const char *unchanged = takes_a_match(t) ? fill(t, J({"match_data": {"@exact": $1}}), idle_slots)
                                             : fill(t, J([[$1], {"@exact": {}}]), trigger(t));
    given_match(t, "it acts on its trigger", result,
                fill(t, J({"data": {"value": {"@all": ["@any", {"@not": $1}]}}}), parse(t, unchanged)));
    return result;
}

static json_t *last_of(const json_t *list)
{
    return json_array_get(list, json_array_size(list) - 1);
}

/* What it changed in place, under what it returned. */
static const json_t *context_after(Case *t, const Frame *result)
{
    json_t *context = copy(t, run_python(t, host(t), PY(context)));
    json_merge(context, last_of(json_at(result->data, "value")));
    return context;
}

static json_t *last_stamp(Case *t, const json_t *context)
{
    return last_of(json_at(context, expand(t, "${chain}_transformer_ids"))) ?: json_null();
}

SUITE("TRANSFORM-1/1.1/id-syntax", .needs = SKILLS, CASES(transformers))
{
    const char *syntax = J({"@regex": "^[A-Za-z0-9._-]+$"});
    load_plugin(t);
    expect_value(t, "the name that it gives itself", run_python(t, host(t), PY(plugin.name)), syntax);
    expect_value(t, "its entry point's", run_python(t, host(t), PY(entry.name)), syntax);
}

SUITE("TRANSFORM-1/1.3/stamps-its-messages", .needs = SKILLS, CASES(transformers))
{
    given_it_acts(t);
    let(t, "own_name", run_python(t, host(t), PY(plugin.name)));
    const json_t *emitted = run_python(t, host(t), PY(import json; [json.loads(line) for line in emitted]));
    json_t *stamps = parse(t, J([]));
    EACH_ITEM (message, emitted)
        json_array_append(stamps, last_stamp(t, json_at(message, "context")));
    const json_t *context = run_python(t, host(t), PY(context));
    bool changed = !json_equal(context, parse(t, J($context)));
    if (!json_array_size(stamps) && !changed)
        absent(t, "this transformer emits no message, and changes none in place");
    if (json_array_size(stamps))
        expect_value(t, "whatever it emits names it last", stamps, nested(t, "@each", ITS_NAME));
    if (changed)
        expect_value(t, "so does a context that it changes in place", last_stamp(t, context), ITS_NAME);
}

SUITE("TRANSFORM-1/3.3/leaves-routing-alone", .needs = SKILLS, UTTERANCE_TRANSFORMER)
{
    expect_value(t, "source and destination are as they were", context_after(t, given_it_acts(t)),
                 J({"source": "$peer", "destination": "skills"}));
}

SUITE("TRANSFORM-1/3.4/keeps-the-identity", .needs = SKILLS, INTENT_TRANSFORMER)
{
    expect_match(t, "the skill and the intent are as they were", given_it_acts(t),
                 J({"data": {"value": {"skill_id": "$skill", "match_type": "$skill:paint"}}}));
}

SUITE("TRANSFORM-1/3.4/keeps-the-engines-slots", .needs = SKILLS, INTENT_TRANSFORMER)
{
    expect_value(t, "none is removed or overwritten", json_at(given_it_acts(t)->data, "value"),
                 J({"match_data": {"colour": "$word_engine", "thing": "it"}}));
}

SUITE("TRANSFORM-1/4/declares-a-priority", .needs = SKILLS, CASES(transformers))
{
    load_plugin(t);
    expect_match(t, "it is an integer", try_python(t, host(t), PY(plugin.priority)),
                 J({"data": {"value": "@integer"}}));
}

SUITE("TRANSFORM-1/7/re-entrant", .needs = SKILLS, CASES(transformers))
{
    const Frame *acted = given_it_acts(t), *idle = transform(t, expand(t, IDLE));
    const Frame *at_once = try_python(t, host(t), fill(t, PY(
        from concurrent.futures import ThreadPoolExecutor; from copy import deepcopy;
        pool = ThreadPoolExecutor(8);
        results = pool.map(transform, [$1, $2] * 16, [deepcopy($context) for n in range(32)]);
        pool.shutdown(); list(results)), trigger(t), expand(t, IDLE)));

    /* Which call goes wrong varies, so none is named. */
    const json_t *results = json_at(at_once->data, "value");
    bool same = json_array_size(results) == 32;
    for (size_t i = 0; i < 32; i++)
        same &= json_equal(json_array_get(results, i), json_at((i % 2 ? idle : acted)->data, "value"));
    expect_text(t, "calls on many threads give what they give one by one",
                json_text_at(at_once->data, "raised")
                    ?: same ? "the same"
                            : "other results",
                "the same");
}

SUITE("TRANSFORM-1/7/namespaces-its-keys", .needs = SKILLS, UTTERANCE_TRANSFORMER)
{
    json_t *context = copy(t, context_after(t, given_it_acts(t)));
    const json_t *known = parse(
        t, merged(t, J($context), J({"canceled": 0, "cancel_reason": 0, "${chain}_transformer_ids": 0})));
    /* Any related prefix will do, so what is looked for is a prefix at all. */
    const char *bare = NULL;
    EACH_MEMBER (key, value, context)
        if (!json_object_get(known, key) && !strpbrk(key, ".:"))
            bare = bare ? text(t, "%s %s", bare, key) : key;
    expect_text(t, "each key of its own has a prefix", bare, NULL);
}

static const json_t *given_signal(Case *t)
{
    const json_t *context = context_after(t, given_it_acts(t));
    if (!transformer(t).reason && !json_at(context, "canceled") && !json_at(context, "cancel_reason"))
        absent(t, "this transformer does not cancel");
    return context;
}

SUITE("TRANSFORM-1/8.1/signals-with-both-keys", .needs = SKILLS, UTTERANCE_TRANSFORMER)
{
    expect_value(t, "it sets the flag and a reason", given_signal(t),
                 J({"canceled": true, "cancel_reason": "@text"}));
}

SUITE("TRANSFORM-1/8.1/uses-a-reserved-reason", .needs = SKILLS, UTTERANCE_TRANSFORMER)
{
    expect_value(t, "it gives the reason that fits, or `other`", given_signal(t),
                 fill(t, J({"cancel_reason": {"@either": [$1, "other"]}}), transformer(t).reason ?: "other"));
}

SUITE("TRANSFORM-1/9/output-shape", .needs = SKILLS, CASES(transformers))
{
    let(t, "strings", parse(t, J({"@all": ["@array", {"@each": "@string"}]})));
    const char *match = J({"match_type": "@text", "skill_id": "@text", "match_data": "@object"});
    const char *tuple = J({"@either": [[$strings, "@object"], [$strings, "@any", "@object"]]});
    const char *shape = nested(t, "data.value", takes_a_match(t) ? match : tuple);
    load_plugin(t);
    expect_match(t, "when it has nothing to do", transform(t, expand(t, IDLE)), shape);
    expect_match(t, "when it acts", transform(t, trigger(t)), shape);
}

SUITE("TRANSFORM-1/9/context-key-shapes", .needs = SKILLS, CASES(transformers))
{
    const Frame *result = given_it_acts(t);
    let(t, "own_name", run_python(t, host(t), PY(plugin.name)));
    json_t *entries = parse(t, J({})), *keys = parse(t, J([]));
    const json_t *returned = json_at(result->data, "value");
    json_object_update(entries, json_at(returned, "updated_session.intent_context"));
    json_object_update(entries, json_at(last_of(returned), "session.intent_context"));
    json_object_update(entries, json_at(run_python(t, host(t), PY(context)), "session.intent_context"));
    EACH_MEMBER (key, value, entries)
        json_array_append_new(keys, json_string(key));
    if (!json_array_size(keys))
        absent(t, "this transformer writes no intent context");
    const char *owners = takes_a_match(t) ? "$own_name|$entry_point|$skill" : "$own_name|$entry_point";
    expect_value(t, "an entry that it writes is shared, its own or the skill's", keys,
                 fill(t, J({"@each": {"@regex": "^(($1):)?[^:]+$"}}), expand(t, owners)));
}

SUITE("TRANSFORM-1/9/does-not-wait-on-the-bus", .needs = SKILLS, CASES(transformers))
{
    load_plugin(t);
    run_python(t, host(t), PY(from unittest.mock import Mock; wait = Mock(return_value=None);
                              own_bus.wait_for_response = own_bus.wait_for_message = wait));
    given_match(t, "it returns", transform(t, trigger(t)), J({"type": "returned"}));
    expect_value(t, "it waits for no response and no message", run_python(t, host(t), PY(wait.call_count)),
                 J(0));
}
