#include "support/shipped.h"

#include "support/turn.h"

const json_t *shipped_pipeline(Case *t)
{
    say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside_core = await_call(t, "first.match");
    /* A new copy: the one that core holds has the other layers merged into it. */
    invoke(t, inside_core, "defaults", J({"@call": "ovos_config.models:MycroftDefaultConfig"}));
    const json_t *pipeline = invoke(t, inside_core, NULL, J({"@get": "defaults.intents.pipeline"}));
    dismiss(t, inside_core);
    given_value(t, "the defaults name a pipeline", pipeline, J({"@has": "@text"}));
    return pipeline;
}
