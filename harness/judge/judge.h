/* Judges cases on one running stack, from as many threads as the caller likes. */
#pragma once

#include "judge/target.h"
#include "matrix/record.h"

typedef struct Judge Judge;
typedef struct Reader Reader;

Judge *judge_new(const Target *target);
void judge_free(Judge *judge);

typedef struct {
    const Suite *suite;
    size_t index;
    CaseInfo info; /* the caller sees to it that a case which asks to be alone is */
    int repeat;
    const char *(*warm_up)(Case *t); /* runs once on a stack, before any case's body; may be NULL */
} CasePlan;

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_VOID,        /* the machine was late, or a known race struck: the record's `voided` says which */
    ATTEMPT_CROWDED,     /* the stack was late for a timed step, but other cases kept it busy too */
    ATTEMPT_INTERRUPTED, /* the stack met trouble */
} AttemptEnd;

#define NONCE_SIZE 11

typedef struct {
    AttemptEnd end;
    bool spoiled;   /* it may have left the stack in a state that would mislead another case */
    Record *record; /* the caller's; an `error` if the attempt is void or interrupted */
    char nonce[NONCE_SIZE];
    size_t first_seq, end_seq; /* of the transcript; its teardown lies beyond */
} Attempt;

Attempt judge_attempt(Judge *judge, const CasePlan *plan, Reader *reader); /* `reader` may be NULL */

Record *record_for_case(const Suite *suite, size_t index);
