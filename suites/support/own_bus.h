/* A plugin in the skill host, on a bus that nobody else is on. */
#pragma once

#include "support/suite.h"

/* Binds the Python variable `plugin` to a new bus, `own_bus`. `lesson` (may be NULL) is a message that it
 * then hears: J([TOPIC, PAYLOAD]). */
void bind_to_own_bus(Case *t, const char *plugin, const char *lesson);
