#include "support/keyword_intent.h"

#include "support/registrations.h"

const Frame *skill_keyword_intent(Case *t, const char *skill_id, const char *name, const char *handler,
                                  const char *steps)
{
    let(t, "builder_name", expand(t, name));
    run_python(t, host(t),
               PY(from ovos_workshop.intents import IntentBuilder; builder = IntentBuilder($builder_name)));
    const json_t *list = parse(t, steps);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *arguments = copy(t, json_array_get(list, i));
        let(t, "builder_method", json_array_get(arguments, 0));
        json_array_remove(arguments, 0);
        let(t, "builder_arguments", arguments);
        const Frame *step =
            try_python(t, host(t), PY(getattr(builder, $builder_method)(*$builder_arguments)));
        if (json_at(step->data, "raised"))
            return step;
    }
    const char *args = fill(t, PY([builder, handler("$1.$2")]), expand(t, skill_id), expand(t, handler));
    const Frame *outcome = try_python(t, host(t), skill_method(t, skill_id, "register_intent", args, NULL));
    let_stack_react(t);
    return outcome;
}

const char *keyword_topic(Case *t, const Scope *sent)
{
    return registration_topic(t, sent, REGISTER_KEYWORD, "register_intent");
}
