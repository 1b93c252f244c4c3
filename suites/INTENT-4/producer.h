/* Real skills as producers of registrations. */
#pragma once

#include "support/matchers.h"
#include "support/skill.h"

/* Makes $skill with one registration of each kind: the keyword intent `dim`, the template intent `play` and
 * the entity `genre`. The handlers are named $word_handler and play. Gives a scope that holds what it sent.
 */
Scope *make_producer(Case *t);

/* Starts $skill, with the template intent `go`, a keyword intent and an entity, in ovos-workshop's own
 * launcher, which the host's call keeps as `launcher`. Gives the registration of `go`, as a control. The
 * launcher reloads on every readiness announcement, so the case must run alone if it sends one. */
const Frame *launch_producer(Case *t);

/* Has the skill of `make_producer` run this source while it handles a message of $skill2's, which a careless
 * derivation would credit. Gives a closed scope of what it sent. */
Scope *act_on_foreign_message(Case *t, const char *source);
#define REDECLARING \
    PY(kept[$skill].disable_intent("play.intent"); kept[$skill].enable_intent("play.intent"); \
       kept[$skill].disable_intent("dim"); kept[$skill].enable_intent("dim"))
