/* Judges cases on one running stack, from as many threads as the caller likes. */
#pragma once

#include "judge/audit.h"
#include "judge/registry.h"
#include "stack/stack.h"

/* The skill host has a desk for each. */
#define COURT_MAX_CASES 24

typedef struct Court Court;

Court *court_new(Stack *stack);
void court_free(Court *court);

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_VOID,        /* the machine was too slow for it to show anything */
    ATTEMPT_INTERRUPTED, /* the stack met trouble meanwhile */
} AttemptEnd;

typedef struct {
    AttemptEnd end;
    bool spoiled;   /* it may have left the stack in a state that would mislead another case */
    json_t *record; /* the caller's; an `error` unless it is done. docs/results.md has the fields */
} Attempt;

/* The caller sees to it that a case which asks to be alone is. `audit` may be NULL. */
Attempt court_hear(Court *court, const Suite *suite, size_t index, Audit *audit);

/* The record of a case that was not heard. */
json_t *case_record_new(const Suite *suite, size_t index, const char *status, const char *reason);
