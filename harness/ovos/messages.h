/* What a case says to OVOS: messages with a session, as MSG-1 and SESSION-1 shape them. */
#pragma once

#include "judge/suite.h"
#include "ovos/profile.h"

/* Core has six threads on two cores, and a poll's answers need free ones. */
#define TURN_BUDGET 4

/* `data` and `context` may be NULL. The context gains a tag and a session whose id is $session; a member of
 * it or of its session whose value is "@absent" is left out. */
Scope *emit(Case *t, const char *topic, const char *data, const char *context);

/* An `emit` that takes up one of core's threads until a frame that `leaves` selects. It waits for its place
 * in the stack's budget of turns. After a frame that `ends` selects, waits in its scope give up sooner. */
Scope *emit_turn(Case *t, const char *topic, const char *data, const char *context, const char *leaves,
                 const char *ends);

/* MSG-1's derivations of a frame. What follows belongs to the scope that the frame is in. `changes` (may be
 * NULL) is merged into the context. */
void reply_to(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes);
void forward_from(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes);

/* The case's own open call in the skill host, for library calls and for making skills. It needs SKILLS. */
Call *host(Case *t);

/* A value of the stack's mycroft.conf, such as "lang"; NULL if the harness and the user set none. */
const json_t *configured(Case *t, const char *path);
