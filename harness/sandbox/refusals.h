/* Recognises, in what confined code printed, a failure that the sandbox caused. */
#pragma once

#include "base/json.h"

/* A sentence for the user if an error in `text` names a path that is there, but is neither the system's nor
 * among the `open` ones; else NULL. For one thread only. */
char *refusal_in(const char *text, const json_t *open, const char *who);
