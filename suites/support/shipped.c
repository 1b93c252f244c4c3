#include "support/shipped.h"

#include "support/turn.h"

static const json_t *read_defaults(Case *t)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside_core = given_call(t, "first.match");
    /* A new copy: the one that core holds has the other layers merged into it. */
    const json_t *defaults =
        run_python(t, inside_core,
                   PY(from ovos_config.models import MycroftDefaultConfig; dict(MycroftDefaultConfig())));
    dismiss(t, inside_core);
    await_frame(t, turn, END_MARKER);
    return defaults;
}

const json_t *shipped_setting(Case *t, const char *path)
{
    json_t *kept = notes(t, "the shipped configuration");
    if (!json_array_size(kept)) {
        json_t *config = copy(t, read_defaults(t));
        json_merge(config, users_config(t));
        json_array_append(kept, config);
    }
    return json_at(json_array_get(kept, 0), path);
}

const json_t *shipped_pipeline(Case *t)
{
    const json_t *pipeline = shipped_setting(t, "intents.pipeline");
    given_value(t, "the defaults name a pipeline", pipeline, J({"@has": "@text"}));
    return pipeline;
}
