/* The session that a message carries: its registered fields, and the orchestrator's default session. */
#pragma once

#include "support/turn.h"

#define FAR_FUTURE "4102444800"
#define NO_SESSION J({"session": "@absent"})

/* The fields of SESSION-1 section 3, less session_id, each with a pattern for its wire type. */
json_t *registered_fields(Case *t);

/* A session or a pattern in which each of them has this value. */
const char *all_fields_as(Case *t, const char *value);

/* A pattern for a session with an id, in which each of them that is there has its type. */
const char *well_typed_session(Case *t);

/* A session with all of them. No value is a default, and none gets in the way of a turn through `first`. */
const char *full_session(Case *t);

/* A pattern for a session that still holds each field of this one. Handler lists may have grown. */
const char *still_holding(Case *t, const char *session);

const json_t *carried(const Frame *frame); /* its session; NULL if it has none */

/* Holds a frame's session against the pattern. */
void expect_carried(Case *t, const char *label, const Frame *frame, const char *pattern);

/* The same for the selected frames, which must all have come, and a pattern that is an object of fields. */
void expect_all_carry(Case *t, const char *label, const Scope *scope, const char *selector,
                      const char *pattern);

/* A turn that no plugin claims, as a control. `context` is as for `emit`. Gives its end marker. */
const Frame *unmatched_turn(Case *t, const char *context);

/* Once core has decided a turn on the default session it may broadcast that session, and take its own
 * broadcast for an update, which undoes any write made meanwhile. This waits that out; `decided` is the
 * turn's dispatch or end marker. On a named session it does nothing. `unmatched_turn` calls it. */
void let_store_settle(Case *t, const Turn *turn, const Frame *decided);

/* For a case that runs alone: empties core's default session now, and again when the case has ended. */
void use_fresh_default_session(Case *t);

/* The context of a message on the default session with these fields (may be NULL). */
const char *on_default_session(Case *t, const char *fields);

/* Core and the skill host, with a language, a time zone, a site and a denied skill of their own: it-IT (also
 * en-US, de-DE, fr-FR, es-ES and pt-PT), Asia/Tokyo, "hub-site" and "denied-by-config". */
extern const Profile configured_device;
