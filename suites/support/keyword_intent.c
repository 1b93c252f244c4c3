#include "support/keyword_intent.h"

const Frame *skill_keywords(Case *t, const char *skill_id, const char *handler, const char *builder)
{
    run_python(t, host(t), PY(from ovos_workshop.intents import IntentBuilder));
    return try_python(t, host(t),
                      fill(t, PY(kept[$1].register_intent($3, handler("$1.$2"))), expand(t, skill_id),
                           expand(t, handler), as_python(builder)));
}

const Frame *skill_keyword_intent(Case *t, const char *skill_id, const char *name, const char *handler,
                                  const char *steps)
{
    const char *builder =
        PY(load("functools:reduce")(lambda b, s: getattr(b, s[0])(*s[1:]), $2, IntentBuilder($1)));
    return skill_keywords(t, skill_id, handler, fill(t, builder, expand(t, name), parse(t, steps)));
}
