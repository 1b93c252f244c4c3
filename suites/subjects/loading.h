/* The skill that `--subject` names, on its own. */
#pragma once

#include "support/registrations.h"

/* The needs of a suite that judges a skill of `--subject`. */
#define ANY_SKILL \
    .subject_only = true, .subjects = "opm.skill ovos.plugin.skill", .needs = SKILLS, .alone = true

/* Loads the subject, a skill, in the skill host and unloads it. The case runs alone, with no core, which
 * would load the skill too. Gives all that it emitted; `unloading` (may be NULL) receives the later part. */
Scope *load_and_unload_subject(Case *t, Scope **unloading);

/* The folder that holds the subject's locale/, as the skill itself finds it. */
const char *subject_folder(Case *t);
