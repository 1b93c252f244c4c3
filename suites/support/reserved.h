/* Intent names that a spec keeps for its own dispatches. */
#pragma once

#include "support/suite.h"

/* Registers an intent of $skill by this `method`, "template" or "keyword". */
void register_named(Case *t, const char *name, const char *method);

/* The same, and then an ordinary one as the control. Gives the orchestrator's list of the skill's intents. */
const Frame *list_after_registering(Case *t, const char *name, const char *method);

/* The orchestrator warns of such a registration, and does not list it. */
void expect_name_refused(Case *t, const char *name, const char *method);

/* The real skill that `make` makes registers no intent whose name matches the regex. */
void expect_skill_avoids_names(Case *t, void (*make)(Case *t), const char *regex);
