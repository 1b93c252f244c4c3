/* The messages of INTENT-4, as a skill that the suite poses sends them. None waits for a result, and the
 * skill is deregistered when the case ends. */
#pragma once

#include "support/suite.h"

#define REGISTER_TEMPLATE "ovos.intent.register.template"
#define REGISTER_KEYWORD "ovos.intent.register.keyword"
#define REGISTER_ENTITY "ovos.entity.register"
/* Adapt handles this one with no lock, which can undo another case's registration or removal. A case that
 * sends it runs alone, or on `with_padatious`, where no case judges adapt. */
#define DEREGISTER_INTENT "ovos.intent.deregister"
#define DEREGISTER_ENTITY "ovos.entity.deregister"
/* Padatious can break off a removal when another skill registers, so a case that judges one runs alone. */
#define DEREGISTER_SKILL "ovos.skill.deregister"
#define ENABLE_INTENT "ovos.intent.enable"
#define DISABLE_INTENT "ovos.intent.disable"

#define LEGACY_TEMPLATE "padatious:register_intent"
#define LEGACY_KEYWORD "register_intent"
#define LEGACY_ENTITY "padatious:register_entity"

/* `fields` for a second language, which the stack must have, and for a message that names none. */
#define GERMAN J({"lang": "de-DE"})
#define EVERY_LANGUAGE J({"lang": "@absent"})

/* Any message of INTENT-4 about "SKILL:NAME" (or "SKILL" alone), as that skill sends it. `fields` (may be
 * NULL) is merged over the identity, whose lang is en-US; "@absent" leaves a field out. With `session_id`
 * NULL the message has no session, which is the default scope. */
Scope *announce(Case *t, const char *topic, const char *name, const char *fields, const char *session_id);

/* The same in the default scope, sent by the skill `source`, or with NULL by something that is no skill. */
Scope *announce_from(Case *t, const char *source, const char *topic, const char *name, const char *fields);

Scope *register_template(Case *t, const char *intent, const char *fields); /* {"samples": [...]} */
Scope *register_keyword(Case *t, const char *intent, const char *fields);  /* {"required": [...]} */
Scope *register_entity(Case *t, const char *entity, const char *fields);   /* {"samples": [...]} */

/* The fields of an intent of one phrase, for `announce` on that topic. As a keyword intent it requires one
 * vocabulary, named NAME_phrase. */
const char *phrase_fields(Case *t, const char *topic, const char *intent, const char *phrase);

/* What the case has announced, as [{"topic", "data", "scoped"}]. A caller may take entries out. */
json_t *announcements(Case *t);

/* A session that denies the skills of those: an engine that guesses may prefer them to a probe's intent. */
const char *without_announced(Case *t);

/* Asks core which intent an utterance would match in a session, which must have a `lang`. Nothing is
 * dispatched. Gives the reply, which may be missing. */
const Frame *ask_for_intent(Case *t, const char *utterance, const char *session);

/* Waits for a real skill's REGISTER_TEMPLATE or REGISTER_KEYWORD. If the skill sent only the legacy topic,
 * this gives that one, and marks the case. */
const char *registration_topic(Case *t, const Scope *sent, const char *topic);
