/* An intent as the suite poses it, and as a real skill declares it in its locale files. A real skill sends
 * the legacy topics beside the spec's, so an engine takes its intents by other code. */
#pragma once

#include "support/matchers.h"

/* Each matcher, and each again behind a real skill. */
extern const Matcher template_senders[4], keyword_senders[2], all_senders[6];

/* Registers "SKILL:NAME" by the method of the case's matcher, with the `fields` of a posed registration. A
 * skill can declare one intent in this way. */
void declare_intent(Case *t, const char *intent, const char *fields);
void declare_phrase(Case *t, const char *intent, const char *phrase, const char *fields);

/* The intent that padacioso or adapt gives for these words, less any legacy suffix, or "no match". An answer
 * other than `wanted` counts only once the stack has settled. */
const char *settled_match(Case *t, const char *utterance, const char *wanted);
