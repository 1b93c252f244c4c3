/* The turns with the subject that all rows about its handlers judge. They are played once, since handlers
 * take time and have effects. */
#pragma once

#include "subjects/turns.h"

/* {"intents": as intents_of gives them, "turns": as play_turn does}. An intent also has "reached", and else
 * what its sentences "went" to. A turn also has the intent that was "wanted" or the "example" file that it is
 * from; one that is played "again" has the earlier one's place in the list. */
const json_t *tour_of_subject(Case *t);

/* The turns of its golden rows, each with its "row". NULL if it has none. */
const json_t *golden_turns(Case *t);

/* The turns of both in which one of its handlers ran. Each has its intent's name as "part". */
const json_t *handled_turns(Case *t);
