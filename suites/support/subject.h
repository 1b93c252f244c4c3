/* The plugin that `--subject` names, as the suites meet it. */
#pragma once

#include "support/matchers.h"

/* The needs of a suite that judges a skill of `--subject`. */
#define ANY_SKILL \
    .subject_only = true, .subjects = "opm.skill ovos.plugin.skill", .needs = SKILLS, .alone = true

/* The case's row with the subject as its engine. The case is `absent` if the subject takes only the other
 * kind of registration. */
const Matcher *subject_matcher(Case *t);

/* Loads the subject, a skill, in the skill host and unloads it. The case runs alone, with no core, which
 * would load the skill too. Gives all that it emitted; `unloading` (may be NULL) receives the later part. */
Scope *load_and_unload_subject(Case *t, Scope **unloading);

/* The folder that holds the subject's locale/, as the skill itself finds it. */
const char *subject_folder(Case *t);
