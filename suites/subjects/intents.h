/* The intents that a skill has registered, and what to say to reach them. */
#pragma once

#include "subjects/loading.h"

/* [{"name", "lang", "sentences", "spares", "needs"}], one for each intent and language. The spares are for
 * when no sentence reaches it. "needs" is absent, or says what an earlier turn must bring about first. */
json_t *intents_of(Case *t, const json_t *account, const json_t *skill);

/* [{"said", "lang", "file"}], from its skill.json files. */
json_t *examples_of(Case *t, const json_t *account, const json_t *skill);

/* The intent of a dispatch topic or a registered name, if that is this skill's; else NULL. */
const char *intent_in(Case *t, const json_t *skill, const char *name);

/* Waits until every matcher of these stages has trained on all that was registered. It is a control. */
void given_trained(Case *t, const json_t *stages);
