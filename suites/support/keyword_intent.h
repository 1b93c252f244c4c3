/* Keyword intents of real ovos-workshop skills. */
#pragma once

#include "support/skill.h"

/* Has the skill register a keyword intent, built by `steps`: [["require", "a"], ["one_of", "b", "c"]]. Its
 * .voc files must be written before the skill is made. The handler's calls are "SKILL_ID.HANDLER". Gives what
 * `evaluate` gives for the first step that raises, or else for the registration. */
const Frame *skill_keyword_intent(Case *t, const char *skill_id, const char *name, const char *handler,
                                  const char *steps);

/* The topic on which a skill has sent its keyword intents in `sent`; the legacy one marks the case. */
const char *keyword_topic(Case *t, const Scope *sent);
