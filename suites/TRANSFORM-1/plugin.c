#include "TRANSFORM-1/plugin.h"

#include "support/own_bus.h"

#define ENTITY_TAGGER                                                                                 \
    {                                                                                                 \
        CASE("ahocorasick-ner", .packages = "ahocorasick-ner", .subjects = "opm.transformer.intent"), \
            "intent", "opm.transformer.intent", "ovos-ahocorasick-ner-plugin", entity_lesson,         \
            "paint it $word_entity and $word_other", NULL                                             \
    }
#define CANCELLER                                                                      \
    {                                                                                  \
        CASE("utterance-cancel", .packages = "ovos-utterance-plugin-cancel",           \
             .subjects = "opm.transformer.text neon.plugin.text"),                     \
            "utterance", "opm.transformer.text", "ovos-utterance-cancel-plugin", NULL, \
            "paint it oh cancel that", "stop_word"                                     \
    }

static const char entity_lesson[] =
    J(["padatious:register_entity",
       {"skill_id": "$skill", "name": "colour", "lang": "en-US", "samples": ["$word_entity"]}]);

const Transformer transformers[] = {ENTITY_TAGGER, CANCELLER};
const Transformer intent_transformers[] = {ENTITY_TAGGER};
const Transformer utterance_transformers[] = {CANCELLER};

/* A subject that no row knows is told its trigger by the user's configuration. */
const Transformer *transformer(Case *t)
{
    const Transformer *row = case_row(t);
    if (!judges_subject(t))
        return row;
    Transformer *subject = allocate(t, sizeof *subject);
    *subject = g_str_equal(row->entry_point, expand(t, "$subject")) ? *row : (Transformer){.type = row->type};
    subject->group = expand(t, "$subject_group");
    subject->entry_point = expand(t, "$subject");
    const json_t *trigger = configured(t, "conform.trigger");
    if (json_is_string(trigger)) {
        let(t, "configured_trigger", trigger);
        subject->trigger = "$configured_trigger";
    }
    return subject;
}

const char *trigger_of(Case *t)
{
    if (!transformer(t)->trigger)
        absent(t, "--config names no utterance on which it acts: set conform.trigger");
    return transformer(t)->trigger;
}

bool takes_a_match(Case *t)
{
    return g_str_equal(transformer(t)->type, "intent");
}

void load_plugin(Case *t)
{
    const Transformer *row = transformer(t);
    let(t, "chain", row->type);
    let(t, "group", row->group);
    let(t, "entry_point", row->entry_point);
    run_python(
        t, host(t),
        PY(from importlib.metadata import entry_points; found = list(entry_points(group=$group, name=$entry_point))));
    run_python(t, host(t), PY(plugin_class = found[0].load()));
    run_python(t, host(t), PY(plugin = plugin_class()));
    bind_to_own_bus(t, "plugin", row->lesson);
    run_python(t, host(t), /* TODO: assign to "emitted" */ "[]");
    run_python(t, host(t), PY(own_bus.on("message", emitted.append)));
}

const char *plugin_input(Case *t, const char *utterance)
{
    let(t, "utterance", expand(t, utterance));
    if (!takes_a_match(t))
        return dump(t, parse(t, J(["$utterance"])));
    return dump(
        t,
        parse(
            t,
            PY(from ovos_plugin_manager.templates.pipeline import IntentHandlerMatch; IntentHandlerMatch(match_type="$skill:paint", skill_id=$skill, utterance=$utterance, match_data={"colour": $word_engine, "thing": "it"}))));
}

const Frame *call_plugin(Case *t, const char *utterance)
{
    run_python(t, host(t), /* TODO: assign to "context" */ PLUGIN_CONTEXT);
    return try_python(t, host(t), /* TODO: assign to "result" */
                      text(t, "{\"@call\": \"plugin.transform\", \"args\": [%s%s]}",
                           plugin_input(t, utterance), takes_a_match(t) ? "" : ", {\"@get\": \"context\"}"));
}

const json_t *trigger_plugin(Case *t)
{
    load_plugin(t);
    const json_t *idle = json_at(call_plugin(t, IDLE_UTTERANCE)->data, "value");
    const json_t *result = json_at(call_plugin(t, trigger_of(t))->data, "value");
    let(t, "trigger", expand(t, trigger_of(t)));
    bool acts = takes_a_match(t) ? !json_equal(json_at(idle, "match_data"), json_at(result, "match_data"))
                                 : !matches(t, result, J([["$trigger"], {"@exact": {}}]));
    given_that(t, "it acts on its trigger", result && acts, "no");
    return result;
}

const json_t *context_after(Case *t, const json_t *result)
{
    json_t *context = copy(t, run_python(t, host(t), PY(context)));
    json_merge(context, json_array_get(result, json_array_size(result) - 1));
    return context;
}
