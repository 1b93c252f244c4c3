#pragma once

#include "base/json.h"

/* From best to worst: a row shows the worst of its cases. */
typedef enum {
    VERDICT_EXEMPT,
    VERDICT_UNTESTED,
    VERDICT_ABSENT,
    VERDICT_PASS,
    VERDICT_XFAIL,
    VERDICT_ADVICE,
    VERDICT_BLOCKED,
    VERDICT_XPASS,
    VERDICT_ERROR,
    VERDICT_UNSTABLE,
    VERDICT_FAIL,
    VERDICT_COUNT
} Verdict;

/* The order in which reports list them. */
extern const Verdict verdict_columns[VERDICT_COUNT];

/* By Verdict, and then NULL. */
extern const char *const verdict_names[VERDICT_COUNT + 1];

const char *verdict_name(Verdict verdict);

/* The "verdict" of a row or a case; VERDICT_COUNT if it has none that is known. */
Verdict verdict_of(const json_t *row);

/* Whether the expectations were reached: pass, fail, advice, xfail or xpass. */
bool verdict_is_judged(Verdict verdict);

/* Whether a row or a case makes the run exit 1: fail, unstable, or blocked with no gap to explain it. */
bool verdict_is_unexplained(const json_t *row);

/* Borrowed. The case that a row shows, or NULL if there is none. Anything unexplained outranks the rest. */
json_t *verdict_worst(const json_t *cases);
