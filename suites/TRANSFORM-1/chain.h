/* One way to drive any of the six chains, so that a rule is written once and judged on each.
 *
 * Each chain has the puppets TYPE-early (priority 7; on core_chains 0), TYPE-middle (none declared) and
 * TYPE-late (100). Their order by name, by loading and by priority read as text are all different from that.
 * A chain's artifact is a word: it enters as $word, and a transformer can be told to swap it. */
#pragma once

#include "support/microphone.h"
#include "support/turn.h"

typedef enum {
    AUDIO_CHAIN,
    UTTERANCE_CHAIN,
    METADATA_CHAIN,
    INTENT_CHAIN,
    DIALOG_CHAIN,
    TTS_CHAIN
} Chain;

/* The row of a suite's table. */
typedef struct {
    CaseInfo info;
    Chain chain;
} ChainCase;

/* Core with its three chains; and any service with each chain set to middle, early and middle again. */
extern const Profile core_chains, explicit_order;

#define IN_CORE .needs = CORE, .profile = &core_chains
#define AUDIO_CASE CASE("audio", .needs = LISTENER, .alone = true), AUDIO_CHAIN
#define UTTERANCE_CASE CASE("utterance", IN_CORE), UTTERANCE_CHAIN
#define METADATA_CASE CASE("metadata", IN_CORE), METADATA_CHAIN
#define INTENT_CASE CASE("intent", IN_CORE), INTENT_CHAIN
#define DIALOG_CASE CASE("dialog", .needs = AUDIO, .alone = true), DIALOG_CHAIN
#define TTS_CASE CASE("tts", .needs = AUDIO, .alone = true), TTS_CHAIN

/* One stack for all the cases that need a service's chain beside core, or in an explicit order. */
#define ON_A_WHOLE_DEVICE .needs = CORE | AUDIO | LISTENER, .profile = &explicit_order, .alone = true

extern const ChainCase every_chain[6];
extern const ChainCase chains_with_context[5]; /* an intent transformer returns none */

/* Begins a suite whose row is a ChainCase. Gives the chain's type, such as "audio". */
const char *prepare_chain(Case *t);
Chain chain_of(Case *t);

/* One artifact's way through the chain and on to the end of its lifecycle. */
typedef struct {
    Scope *scope;
    bool dictated;
    const Frame *next_stage; /* where the artifact went: STT, the matcher, the dispatch, TTS or the player */
    const Frame *downstream; /* a later frame with the lifecycle's context */
} Pass;

/* `data` and `context` (either may be NULL) are merged into the message that begins it. The second takes
 * the call of a transformer ("early"...). Finishing fills in the frames, which may be missing. */
Pass *start_pass(Case *t, const char *data, const char *context);
Call *given_transformer(Case *t, Pass *pass, const char *transformer);
Pass *finish_pass(Case *t, Pass *pass);

/* A whole pass with this session (may be NULL). That it gets to the next stage is a control. */
Pass *run_pass(Case *t, const char *session);

/* The transformers of the chain that were called, in order, such as "early late"; or "none". */
const char *transformers_run(Case *t, const Pass *pass);
/* A transformer's first call in the pass, which may be missing. */
const Frame *call_of(Case *t, const Pass *pass, const char *transformer);

/* An expression for what a transformer returns: this word as the artifact, and `changes` (may be NULL) to
 * the context. `always_return` has a transformer give it from now on. */
const char *output_of(Case *t, const char *word, const char *changes);
void always_return(Case *t, const char *transformer, const char *output);

/* The artifact in a transformer's call, or in the next stage's frame, is this word. */
void expect_artifact(Case *t, const char *label, const Frame *frame, const char *word);
