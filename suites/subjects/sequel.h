/* All that is done to the subject after its tour. Each step changes the skill, so they are played once and in
 * one order, whichever row asks first. */
#pragma once

#include "subjects/rounds.h"

/* As play_rounds gives them. The second makes the case `absent` for a skill of another kind. */
const json_t *rounds_if_any(Case *t, SkillKind kind);
const json_t *rounds_of(Case *t, SkillKind kind);

/* Turns in which an intent came with its required slots alone. Each has its "part", and what it "lacks". */
const json_t *bare_turns(Case *t);

/* [{"id", "heard": [bool, bool]}]: each of its schedules, fired twice for one occurrence. */
const json_t *repeated_fires(Case *t);
