/* The pipeline plugin that `--subject` names. */
#pragma once

#include "support/suite.h"

/* Makes the case `absent` unless the subject takes registrations on this topic, for which `kind` is a word,
 * and serves both the stack's language and `lang` (may be NULL). */
void needs_subject_to_take(Case *t, const char *topic, const char *kind, const char *lang);

/* What core sends once it has loaded a skill. Some engines match nothing until they hear it. */
void request_training(Case *t);
