#include "support/shipped.h"

#include "support/turn.h"

const json_t *shipped_pipeline(Case *t)
{
    say(t, "$word", J({"pipeline": ["first"]}));
    Call *inside_core = given_call(t, "first.match");
    /* A new copy: the one that core holds has the other layers merged into it. */
    const json_t *pipeline = run_python(
        t, inside_core,
        PY(from ovos_config.models import MycroftDefaultConfig; MycroftDefaultConfig()["intents"]["pipeline"]));
    dismiss(t, inside_core);
    given_value(t, "the defaults name a pipeline", pipeline, J({"@has": "@text"}));
    return pipeline;
}
