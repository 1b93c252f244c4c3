/* Early matchers take registrations on legacy topics only. Which kind an engine is shows only once a case
 * turns to it, so what the case has announced is sent again then. */
#pragma once

#include "support/suite.h"

/* Sends what was announced since the last call. False if some of it has no legacy form. */
bool repeat_in_legacy_dialect(Case *t);
