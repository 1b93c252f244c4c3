/* Fallback skills that the suite poses. */
#pragma once

#include "support/poll.h"

#define FALLBACK_REGISTER "ovos.fallback.register"
#define FALLBACK_DEREGISTER "ovos.fallback.deregister"

/* A priority of the medium stage, both by the spec's guidance and in the stock plugin. */
#define MEDIUM_PRIORITY 50

/* Its stage is the medium one. */
extern const PollProtocol fallback_poll;

/* Contexts for the two functions below. */
#define IN_OTHER_SESSION J({"session": {"session_id": "$session_other"}})
#define IN_DEFAULT_SESSION J({"session": "@absent"})

/* These send, in the dialect that the stack takes, as the skill itself and under $session.
 * `data` and `context` (may be NULL) are merged in. A registration ends with the case; one under
 * the default session needs a case that runs alone. Register before making a real fallback skill, whose
 * place in the pool would hide which dialect the stack takes. */
void register_fallback(Case *t, const char *skill, int priority, const char *data, const char *context);
void deregister_fallback(Case *t, const char *skill, const char *data, const char *context);
