/* A plugin in the skill host, on a bus that nobody else is on. */
#pragma once

#include "support/suite.h"

/* Binds the plugin that the host keeps under this name to a new bus, kept as `own_bus`. `lesson` (may be
 * NULL) is the topic and payload of a message that it then hears, as a JSON list. */
void bind_to_own_bus(Case *t, const char *plugin, const char *lesson);
