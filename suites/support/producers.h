/* The ways in which the stack derives messages from one that it is sent: the cases of any clause that binds
 * every producer or consumer of sessions. */
#pragma once

#include "support/carrier.h"
#include "support/requests.h"

typedef struct {
    CaseInfo info;
    const char *derived; /* selects what the component under test sends */
    Scope *(*send)(Case *t, const char *session);
} Producer;

extern const Producer producers[7 + SERVICE_CASE_COUNT];

/* In a suite with CASES(producers): sends the row's utterance, dispatch or request with `session` (may be
 * NULL) merged into a session whose id is $session, and waits for all that derives from it, as a control. */
Scope *send_session(Case *t, const char *session);

/* Holds the session of each derived message against the pattern. */
void expect_derived(Case *t, const char *label, const Scope *scope, const char *pattern);
#define expect_derived(t, ...) expect_derived(HERE(t), __VA_ARGS__)

/* Makes the real skill $skill, once, whose intent "$skill:go" has the handler "$skill.go". */
void make_go_skill(Case *t);

/* Each makes that skill, and gives its handler's call. The first dispatches as an orchestrator would, so that
 * core changes nothing on the way. The second is a whole turn, which `first` claims. */
Call *run_go_handler(Case *t, Scope **scope, const char *data, const char *session);
Call *turn_to_go_handler(Case *t, Turn **turn, const char *session);
