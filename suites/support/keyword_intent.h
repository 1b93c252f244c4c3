/* Keyword intents of real ovos-workshop skills. */
#pragma once

#include "support/skill.h"

/* Has the skill register what `builder` builds: PY(IntentBuilder("go").require("a")). Its .voc files must be
 * written before it is made. The handler's calls are "SKILL_ID.HANDLER". Gives what `try_python` gives. */
const Frame *skill_keywords(Case *t, const char *skill_id, const char *handler, const char *builder);

/* The same, built by `steps`: [["require", "a"], ["one_of", "b", "c"]]. */
const Frame *skill_keyword_intent(Case *t, const char *skill_id, const char *name, const char *handler,
                                  const char *steps);
