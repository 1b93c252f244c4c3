/* What GitHub's API knows of a pull request and git does not. */
#pragma once

#include "pins/pin.h"

/* A warning if the fetched pin is a pull request that is closed, merged or behind its base, or if the API
 * does not say; else NULL. It never fails. A pull request's pin learns its `base_branch`, if need be
 * from an earlier answer. */
char *forge_ask(Pin *pin);
