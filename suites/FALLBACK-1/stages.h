/* The plugin's three stages, whose ranges are found by trying. */
#pragma once

#include "support/fallback.h"

/* A session whose pipeline is the stage "high", "medium" or "low". */
const char *fallback_stage(Case *t, const char *tier);

/* Registers $skill at this priority, and gives the stages that let it win, parted by spaces. */
const char *stages_reaching(Case *t, int priority);

/* The control for the above: the medium stage reaches a skill of medium priority. */
void given_medium_is_reached(Case *t);
