#include "support/shipped.h"

#include "support/turn.h"

const json_t *shipped_pipeline(Case *t)
{
    say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside_core = await_call(t, "first.match");
    const json_t *pipeline =
        invoke(t, inside_core, NULL, J({"@get": "ovos_config.config:Configuration.default.intents.pipeline"}));
    dismiss(t, inside_core);
    return pipeline;
}
