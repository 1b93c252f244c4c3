/* A stack that is only a written transcript, for the tests of the judge. Its one service is "core". */
#pragma once

#include "judge/case.h"

#include <stdarg.h>

#include <cmocka.h>

#undef expect_value /* cmocka has one too */

struct Stack {
    Transcript *transcript;
    Judge *judge;
    Calls *calls;
    char *home;
    const char *trouble;
    bool hangs;
    unsigned probes;
    double machine_lateness; /* the share of any stretch of time */
};

/* cmocka's set-up and teardown. */
int written_stack_new(void **state);
int written_stack_free(void **state);
#define ON_A_WRITTEN_STACK(test) cmocka_unit_test_setup_teardown(test, written_stack_new, written_stack_free)

/* For a body: a stimulus with the case's nonce in it, and an entry from a template. */
Scope *ask(Case *t);
const Frame *written(Case *t, EntryKind kind, const char *sender, const char *template);
#define core_says(t, template) written(t, ENTRY_BUS, "core", template)

/* One attempt at the body. The caller frees the record. */
Attempt attempt_body(Stack *stack, void (*body)(Case *t));

/* That attempt must end so, and its outcome or its reason must hold this text. */
void assert_attempt(Stack *stack, void (*body)(Case *t), AttemptEnd end, Status status, const char *text);
