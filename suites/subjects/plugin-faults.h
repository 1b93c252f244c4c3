/* Reading what conform_subject.py noted: what is the plugin's fault, and what it only lacks here. */
#pragma once

#include "subjects/plugin-kinds.h"

/* The first fact of this kind, about this method (NULL: any); or NULL. */
const json_t *fact_of(const json_t *facts, const char *kind, const char *method);

/* The "began" of a call that has neither returned nor raised, or NULL. `but` (may be NULL) is a method to
 * leave out. */
const json_t *unfinished_call(const json_t *facts, const char *but);

/* Those that left a call of the plugin or ended a thread of its own, and those that its service met on it. */
const json_t *plugins_exceptions(Case *t, const json_t *account, const json_t *facts);

/* NULL, or what it looked for in vain at this stage, which may explain a useless result. */
const char *sought_in_vain(Case *t, const json_t *account, const char *stage);

/* Records each exception of the stage, and a call that hangs or ends the service. False if there was any,
 * be it a finding or a want. `excused` (may be NULL) is a call whose result has been reported: what the
 * service raised outside the plugin's code follows from that. */
bool judge_stage(Case *t, const json_t *account, const char *stage, const json_t *excused);

/* A defect at the method that this call entered, or with no call at the class. */
Defect *defect_at(Case *t, const json_t *account, const json_t *call, const char *seen, const char *expected);

/* The first call of the kind's method whose result is not what the kind gives, or NULL; and that in words. */
const json_t *call_with_bad_result(Case *t, const json_t *account);
Defect *bad_result(Case *t, const json_t *account, const json_t *call);
