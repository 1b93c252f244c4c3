/* The plugin that `--subject` names, as the suites meet it. */
#pragma once

#include "support/matchers.h"

/* The case's row with the subject as its engine. The case is `absent` if the subject takes only the other
 * kind of registration. */
const Matcher *subject_matcher(Case *t);
