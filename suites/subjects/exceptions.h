/* What an exception in somebody's skill means: a fault of the skill's, or a want of what the sandbox
 * withholds. */
#pragma once

#include "subjects/loading.h"

/* Of the facts that conform_witness.py noted, the first exception that nothing of the skill's caught: one
 * that ended its loading, a thread of its own, or a handler of a bus message. NULL if there is none. */
const json_t *uncaught_exception(const json_t *account, const json_t *facts);

/* NULL, or what the skill lacked: "needs the network (ProxyError)". `facts` are those of the same piece of
 * work. */
const char *want_behind(Case *t, const json_t *account, const json_t *facts, const json_t *exception);

/* Whether it tried to reach anything outside its stack. */
bool reached_outside(const json_t *facts);

/* Gives the defect the last place of a stack that is in the skill's own code, and the lines from there on. */
void place_defect(Case *t, const json_t *account, const json_t *stack, Defect *defect);

/* Judges a piece of work by its exception, which may be NULL. `said` (may be NULL) is what set it off. */
void judge_exception(Case *t, const char *part, const char *label, const json_t *account, const json_t *facts,
                     const json_t *exception, const char *said);
