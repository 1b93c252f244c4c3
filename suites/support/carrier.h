/* The session that a message carries: its registered fields, and the orchestrator's default session. */
#pragma once

#include "support/turn.h"

#define NO_SESSION J({"session": "@absent"})

/* ---- The fields of SESSION-1 section 3 ---- */

/* A session or a pattern in which each, but for session_id, has this value. */
const char *all_fields_as(Case *t, const char *value);

/* A pattern for a session with an id, in which each that is there has its type. */
const char *well_typed_session(Case *t);

/* A session with all of them. No value is a default, and none gets in the way of a turn through `first`. */
const char *full_session(Case *t);

/* A pattern for a session that still holds each field of this one. Handler lists may have grown. */
const char *still_holding(Case *t, const char *session);

/* ---- Judging a frame's session ---- */

const json_t *session_in(const Frame *frame); /* NULL if it has none */

/* `expect_match` and `expect_each`, with a pattern for the session. */
#define expect_session(t, label, frame, pattern) \
    expect_match(t, label, frame, nested(t, "context.session", pattern))
#define expect_each_session(t, label, scope, selector, pattern) \
    expect_each(t, label, scope, selector, nested(t, "context.session", pattern))

/* For `expect_text`: the fields in which the selected frames' sessions differ from the pattern, or NULL. It
 * leaves out their values, which often come from the configuration. */
const char *session_faults(Case *t, const Scope *scope, const char *selector, const char *pattern);

/* For `expect_text`: the object's keys that the literal `known` does not have, or NULL. */
const char *other_keys(Case *t, const json_t *object, const char *known);

/* ---- Turns, and the default session ---- */

/* A turn that no plugin claims, as a control. Each gives the end marker. The first takes a context as `emit`
 * does, the second the fields to send on the default session. */
const Frame *unmatched_turn(Case *t, const char *context);
const Frame *default_turn(Case *t, const char *fields);

/* Once core has decided a turn on the default session it may broadcast that session, and take its own
 * broadcast for an update, which undoes any write made meanwhile. This waits that out; `decided` is the
 * turn's dispatch or end marker. On a named session it does nothing. The two above call it. */
void let_store_catch_up(Case *t, const Turn *turn, const Frame *decided);

/* For a case that runs alone: empties core's default session now, and again when the case has ended. */
void use_fresh_default_session(Case *t);

/* Core and the skill host, with a language, a time zone, a site and a denied skill of their own: it-IT (also
 * en-US, de-DE, fr-FR, es-ES and pt-PT), Asia/Tokyo, "hub-site" and "denied-by-config". */
extern const Profile configured_device;
