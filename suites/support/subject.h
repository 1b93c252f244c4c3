/* The pipeline plugin that `--subject` names. */
#pragma once

#include "support/suite.h"

/* Makes the case `absent` unless the subject takes registrations on this topic. `kind` is a word for them. */
void needs_subject_to_take(Case *t, const char *topic, const char *kind);
