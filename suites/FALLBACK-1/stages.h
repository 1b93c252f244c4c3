/* The plugin's three stages, whose ranges are found by trying. */
#pragma once

#include "support/fallback.h"

/* Registers $skill at this priority, and gives the stages that let it win, parted by spaces, or NULL. */
const char *stages_asking(Case *t, int priority);

/* The control for the above: the medium stage asks a skill of medium priority. */
void given_medium_is_asked(Case *t);
