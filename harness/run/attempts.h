/* Tries a batch of cases until each has a record: together where they may be, again where an attempt was
 * void, and alone on a fresh stack to find the one that broke it. docs/running.md has the rules. */
#pragma once

#include "judge/judge.h"
#include "stack/stack.h"

/* The skill host has a desk for each. */
#define MOST_CASES_AT_ONCE 24

/* Everything is borrowed. */
typedef struct {
    const char *name;               /* of its first stack */
    const char *logs, *transcripts; /* folders */
    StackSpec spec;
    const CasePlan *plans;
    size_t count; /* with none, the stack is only booted */
    bool one_at_a_time, audit;

    void (*on_boot)(void);
    void (*on_stack)(json_t *stack); /* takes an element of the results' "stacks", with its "shapes" */
    void (*on_record)(size_t number, const Record *record); /* once for each plan, from any thread */
    void (*on_hopeless)(const char *reason);                /* no other batch would fare better */
} AttemptsSpec;

void attempts_run(const AttemptsSpec *batch);
