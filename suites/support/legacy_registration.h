/* Early matchers take registrations on legacy topics only. Which kind an engine is shows only once a case
 * turns to it, so what the case has posed is noted, and sent again then. */
#pragma once

#include "support/suite.h"

/* `scoped`: it was sent under a session of its own. */
void note_posed(Case *t, const char *topic, const json_t *data, bool scoped);
void forget_posed(Case *t);

/* Sends what was noted since the last call, and lets the stack react. A message that has no legacy form makes
 * the case `absent`. */
void pose_again_in_legacy_dialect(Case *t);
