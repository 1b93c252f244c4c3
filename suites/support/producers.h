/* The ways in which the stack derives messages from one that it is sent: the cases of any clause that binds
 * every producer or consumer of sessions. */
#pragma once

#include "support/carrier.h"
#include "support/requests.h"

typedef struct {
    CaseInfo info;
    const char *derived; /* selects what the component under test sends */
    Scope *(*provoke)(Case *t, const char *session);
    bool (*serves)(Case *t, const char *session);
} Producer;

#define PRODUCER_COUNT (7 + SERVICE_CASE_COUNT)
extern const Producer producers[PRODUCER_COUNT];

/* In a suite with CASES(producers): sends the case's stimulus with `session` (may be NULL) merged into a
 * session whose id is $session, and waits for all that derives from it. That it is answered is a control. */
Scope *provoke(Case *t, const char *session);

/* Whether the component acts at all on a message with this session, with no verdict. */
bool is_served(Case *t, const char *session);

/* Holds the session of each derived message against the pattern. */
void expect_derived(Case *t, const char *label, const Scope *scope, const char *pattern);

/* The derived messages. */
const Frame *const *derived_frames(Case *t, const Scope *scope);

/* Makes the real skill $skill, whose intent "$skill:go" has the handler "$skill.go". */
void make_go_skill(Case *t);

/* Dispatches to it as an orchestrator would, so that core changes nothing on the way. Gives the handler's
 * call.
 */
Call *run_go_handler(Case *t, Scope **scope, const char *data, const char *session);

/* A whole turn that `first` claims for it. Gives the handler's call. */
Call *turn_to_go_handler(Case *t, Turn **turn, const char *session);

/* Inside a handler: sets one entry of its session's intent_context in place, or deletes it if `entry` is
 * NULL. */
void write_context_entry(Case *t, Call *handler, const char *key, const char *entry);
