/* The duties of a transformer itself, from all sections, judged on real ones. */
#include "TRANSFORM-1/plugin.h"

#include <string.h>

SUITE("TRANSFORM-1/1.1/id-syntax", .needs = SKILLS, CASES(transformers))
{
    const char *syntax = J({"@regex": "^[A-Za-z0-9._-]+$"});
    load_plugin(t);
    expect_value(t, "the name that it gives itself", run_python(t, host(t), PY(plugin.name)), syntax);
    expect_value(t, "its entry point's", run_python(t, host(t), PY(found[0].name)), syntax);
}

static bool names_plugin_last(Case *t, const json_t *context)
{
    const json_t *ids = json_at(context, expand(t, "${chain}_transformer_ids"));
    let(t, "own_name", run_python(t, host(t), PY(plugin.name)));
    return matches(t, json_array_get(ids, json_array_size(ids) - 1),
                   J({"@either": ["$own_name", "$entry_point"]}));
}

SUITE("TRANSFORM-1/1.3/stamps-its-messages", .needs = SKILLS, CASES(transformers))
{
    trigger_plugin(t);
    const json_t *emitted = run_python(t, host(t), PY(from json import loads; list(map(loads, emitted))));
    bool stamped = true;
    for (size_t i = 0; i < json_array_size(emitted); i++)
        stamped &= names_plugin_last(t, json_at(json_array_get(emitted, i), "context"));
    expect_that(t, "whatever it emits names it last", stamped, "unstamped");

    const json_t *context = run_python(t, host(t), PY(context));
    expect_that(t, "so does a context that it changes in place",
                json_equal(context, parse(t, PLUGIN_CONTEXT)) || names_plugin_last(t, context), "unstamped");
}

SUITE("TRANSFORM-1/3.3/leaves-routing-alone", .needs = SKILLS, CASES(utterance_transformers))
{
    expect_value(t, "source and destination are as they were", context_after(t, trigger_plugin(t)),
                 J({"source": "$peer", "destination": "skills"}));
}

SUITE("TRANSFORM-1/3.4/keeps-the-identity", .needs = SKILLS, CASES(intent_transformers))
{
    expect_value(t, "the skill and the intent are as they were", trigger_plugin(t),
                 J({"skill_id": "$skill", "match_type": "$skill:paint"}));
}

SUITE("TRANSFORM-1/3.4/keeps-the-engines-slots", .needs = SKILLS, CASES(intent_transformers))
{
    expect_value(t, "none is removed or overwritten", trigger_plugin(t),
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
    const json_t *acted = trigger_plugin(t);
    const json_t *idle = json_at(call_plugin(t, IDLE_UTTERANCE)->data, "value");
    json_t *inputs = parse(t, "[]"), *contexts = parse(t, "[]"), *one_by_one = parse(t, "[]");
    for (int i = 0; i < 32; i++) {
        json_array_append(inputs, parse(t, plugin_input(t, i % 2 ? IDLE_UTTERANCE : trigger_of(t))));
        json_array_append(contexts, parse(t, PLUGIN_CONTEXT));
        json_array_append(one_by_one, copy(t, i % 2 ? idle : acted));
    }
    run_python(t, host(t),
               PY(from concurrent.futures import ThreadPoolExecutor; pool = ThreadPoolExecutor(8)));
    run_python(t, host(t), /* TODO: assign to "results" */
               text(t, "{\"@call\": \"pool.map\", \"args\": [{\"@get\": \"plugin.transform\"}, %s%s%s]}",
                    dump(t, inputs), takes_a_match(t) ? "" : ", ",
                    takes_a_match(t) ? "" : dump(t, contexts)));
    const Frame *at_once = try_python(t, host(t), PY(list(results)));
    run_python(t, host(t), PY(pool.shutdown()));
    expect_that(t, "calls on many threads give what they give one by one",
                json_equal(json_at(at_once->data, "value"), one_by_one),
                json_text_at(at_once->data, "raised") ?: "other results");
}

SUITE("TRANSFORM-1/7/namespaces-its-keys", .needs = SKILLS, CASES(utterance_transformers))
{
    const json_t *context = context_after(t, trigger_plugin(t));
    const json_t *known = parse(t, merged(t, PLUGIN_CONTEXT, J({"canceled": 0, "cancel_reason": 0,
                                                                "${chain}_transformer_ids": 0})));
    const char *key, *bare = NULL;
    json_t *value;
    /* Any related prefix will do, so what is looked for is a prefix at all. */
    json_object_foreach ((json_t *)context, key, value)
        if (!json_object_get(known, key) && !strpbrk(key, ".:"))
            bare = bare ? text(t, "%s %s", bare, key) : key;
    expect_that(t, "each key of its own has a prefix", !bare, bare);
}

static const json_t *given_signal(Case *t)
{
    const json_t *result = trigger_plugin(t), *context = context_after(t, result);
    if (!transformer(t)->reason && !json_at(context, "canceled") && !json_at(context, "cancel_reason"))
        absent(t, "this transformer does not cancel");
    return context;
}

SUITE("TRANSFORM-1/8.1/signals-with-both-keys", .needs = SKILLS, CASES(utterance_transformers))
{
    expect_value(t, "it sets the flag and a reason", given_signal(t),
                 J({"canceled": true, "cancel_reason": "@text"}));
}

SUITE("TRANSFORM-1/8.1/uses-a-reserved-reason", .needs = SKILLS, CASES(utterance_transformers))
{
    const json_t *context = given_signal(t);
    let(t, "fitting", transformer(t)->reason ?: "other");
    expect_value(t, "it gives the reason that fits, or `other`", context,
                 J({"cancel_reason": {"@either": ["$fitting", "other"]}}));
}

SUITE("TRANSFORM-1/9/output-shape", .needs = SKILLS, CASES(transformers))
{
    const char *match = J({"match_type": "@text", "skill_id": "@text", "match_data": "@object"});
    let(t, "strings", parse(t, J({"@all": ["@array", {"@each": "@string"}]})));
    const char *tuple = J({"@either": [["$strings", "@object"], ["$strings", "@any", "@object"]]});
    const char *shape = text(t, "{\"data\": {\"value\": %s}}", takes_a_match(t) ? match : tuple);
    load_plugin(t);
    expect_match(t, "when it has nothing to do", call_plugin(t, IDLE_UTTERANCE), shape);
    expect_match(t, "when it acts", call_plugin(t, trigger_of(t)), shape);
}

SUITE("TRANSFORM-1/9/context-key-shapes", .needs = SKILLS, CASES(transformers))
{
    const json_t *result = trigger_plugin(t);
    let(t, "own_name", run_python(t, host(t), PY(plugin.name)));
    json_t *entries = parse(t, "{}"), *keys = parse(t, "[]"), *value;
    if (takes_a_match(t)) {
        json_object_update(entries, json_at(result, "updated_session.intent_context"));
    } else { /* in the context that it was given, or in the one that it returns */
        const json_t *given_context = run_python(t, host(t), PY(context));
        json_object_update(
            entries, json_at(json_array_get(result, json_array_size(result) - 1), "session.intent_context"));
        json_object_update(entries, json_at(given_context, "session.intent_context"));
    }
    const char *key;
    json_object_foreach (entries, key, value)
        json_array_append_new(keys, json_string(key));
    let(t, "owners",
        expand(t, takes_a_match(t) ? "$own_name|$entry_point|$skill" : "$own_name|$entry_point"));
    expect_value(t, "an entry that it writes is shared, its own or the skill's", keys,
                 J({"@each": {"@regex": "^(($owners):)?[^:]+$"}}));
}

SUITE("TRANSFORM-1/9/does-not-wait-on-the-bus", .needs = SKILLS, CASES(transformers))
{
    load_plugin(t);
    let(t, "counter", parse(t, PY(from unittest.mock import Mock; Mock(return_value=None))));
    run_python(t, host(t),
               PY(own_bus.__dict__.update(wait_for_response=$counter, wait_for_message=$counter)));
    given_match(t, "it returns", call_plugin(t, trigger_of(t)), J({"type": "returned"}));
    expect_value(t, "it waits for no response and no message",
                 run_python(t, host(t),
                            PY([own_bus.wait_for_response.call_count, own_bus.wait_for_message.call_count])),
                 J([0, 0]));
}
