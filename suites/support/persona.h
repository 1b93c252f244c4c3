/* The personas marigold, quentin and horatio, on a puppet chat engine. Their names are unlike, since the
 * plugin matches names loosely. quentin is the one that the fallback stage uses.
 *
 * The engine's calls are "chat.sentence", one for each sentence: data has persona, session_id, lang, index,
 * said (the texts of the conversation so far) and asked_in (the session of the message being handled). */
#pragma once

#include "support/turn.h"

#define PERSONA_PLUGIN "ovos-persona-pipeline-plugin"
#define PERSONA_DISPATCH PERSONA_PLUGIN "*:*|persona:*"
#define SENTENCE "chat.sentence"

/* The spec fixes no wording, so these are ovos-persona's. */
#define SUMMON_MARIGOLD "connect me to marigold"
#define RELEASE_PERSONA "deactivate the persona"
#define ASK_ABOUT_WORD(name) "ask " name " about $word"
#define LIST_PERSONAS "list available personas"
#define CHECK_PERSONA "is there an active persona"

#define SMALL_TALK "$word $word2 $word3"

/* Sessions. The plugin's upper tiers are its main stage, and its lowest is the fallback stage. */
#define WITH_MARIGOLD J({"persona_id": "marigold"})
#define AT_FALLBACK_STAGE J({"pipeline": ["ovos-persona-pipeline-plugin-low"]})

/* The plugin trains its intents as it loads, so every case shares this one stack. */
extern const Profile with_personas;

/* An utterance for the main stage, and then for `second`. `session` (may be NULL) is merged over that. */
Turn *say_to_persona(Case *t, const char *utterance, const char *session);

/* From now on the engine answers with the one sentence $word_reply. */
void let_engine_reply(Case *t);

/* The control that the turn ends. Some releases never tell core that their handler has returned, which is for
 * section 11 to judge; the suite then does it for them. */
const Frame *given_end(Case *t, const Turn *turn);

typedef struct {
    Turn *turn;
    const Frame *dispatch; /* missing if the plugin did not claim */
    const Frame *asked;    /* the engine's first call; missing if there was none */
    const Frame *end;
    const char *session;  /* what a client would send next */
    const char *answerer; /* a persona, "the plugin" if it claimed and asked no engine, or "nobody" */
} Exchange;

/* A whole turn in which the engine replies; its end is a control. */
Exchange talk_to_persona(Case *t, const char *utterance, const char *session);

/* The same where the clause demands that the turn is served, so that its end, which may be missing, is an
 * expectation. */
Exchange expect_talk_ends(Case *t, const char *label, const char *utterance, const char *session);

/* A summon of marigold, as a control. */
Exchange given_summoned(Case *t, const char *session);

#define given_answerer(t, label, exchange, who) given_text(t, label, (exchange).answerer, who)
#define expect_answerer(t, label, exchange, who) expect_text(t, label, (exchange).answerer, who)

/* Holds the persona_id of the session at the turn's end against a pattern. */
void expect_persona_id(Case *t, const char *label, Exchange exchange, const char *pattern);

/* The answer to ovos.persona.list, which may be missing. */
const Frame *list_personas(Case *t);

/* An answer of marigold's that is under way in this session: one sentence is spoken, and `next` is held. */
typedef struct {
    Turn *turn;
    Call *next;
    const char *session_id, *session;
} Stream;
Stream start_stream(Case *t, const char *session_id);

/* Hands over the held sentence: it must not be spoken, no more may be asked for, and the turn must end. Gives
 * the scope in which that is judged. */
Scope *expect_stream_ceases(Case *t, const Stream *stream);
