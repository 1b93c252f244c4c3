/* Which package still needs which legacy topic, by what a run with both bridge modes saw. */
#pragma once

#include "base/json.h"

/* Sets "legacy_topics" in such results, as docs/packages.md has it; others stay as they are. */
void legacy_needs_add(json_t *results);
