/* What the suites of PIPELINE-1 share. */
#pragma once

#include "support/turn.h"

#define HANDLER_TRIO HANDLER_START "|" HANDLER_COMPLETE "|" HANDLER_ERROR

/* How a skill tells core that its handler has ended. No spec names these. */
#define SIGNAL_COMPLETE "mycroft.skill.handler.complete"
#define SIGNAL_ERROR "mycroft.skill.handler.error"

/* A deployment in which nothing is at its default. It speaks pt-PT, gives a handler 1 s, denies the skill
 * `denied-skill` and the intent `some-skill:denied`, and logs at DEBUG. Beside the transformers of
 * with_transformers it has `typed-slots-a`, and the pipeline puppets `short-timeout` (0.5 s), `faulty`,
 * `Legal_id-9`, three with illegal ids, and two of different packages that are both called `twin`. */
extern const Profile unusual_deployment;
#define SHORT_MATCH_SECONDS 0.5
#define SHORT_HANDLER_SECONDS 1.0

/* Every pipeline plugin of the lock, the intent transformer `intent-a`, and no default denial. It speaks
 * et-EE, for which the plugins have no intents of their own to train at boot. */
extern const Profile stock_plugins;

/* A turn through `first` and `second`. */
Turn *say_to_two(Case *t, const char *session);

/* Has `second` claim the turn for "$skill2:next", and expects that claim alone to go on: what must follow
 * when the first plugin's answer counts as a decline. Gives the dispatch. */
const Frame *expect_next_plugin_wins(Case *t, const Turn *turn);

/* The control for expect_next_plugin_wins: in a session of its own, a claim by `first` is dispatched. */
void given_first_can_win(Case *t, const char *dispatch_topic);

/* A selector for a line that core logs at WARNING or above, in which the regular expression is found. */
const char *core_warns(Case *t, const char *regex);

/* "sooner" if the seconds fall short of the bound, else "later": a time that is the same in every run. */
const char *sooner_or_later(double seconds, double bound);

/* Asks for $skill's entries in the manifest until the name is among them, and gives the last list. */
const json_t *await_manifest(Case *t, const char *name);

/* A turn that `first` claims for a real skill's "$skill:go", whose handler says "$word3" and then ends. */
Turn *real_skill_turn(Case *t, bool handler_raises);
