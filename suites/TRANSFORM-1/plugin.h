/* Real transformers, called directly in the skill host on a bus of their own: in core, the orchestrator's
 * repairs would hide their faults. */
#pragma once

#include "support/dialect.h"

typedef struct {
    CaseInfo info;
    const char *type, *group, *entry_point;
    const char *lesson;  /* the topic and payload of a message that it must hear first, or NULL */
    const char *trigger; /* an utterance on which it acts */
    const char *reason;  /* the reserved reason that fits, if it then cancels */
} Transformer;

extern const Transformer transformers[2], intent_transformers[1], utterance_transformers[1];

#define IDLE_UTTERANCE "paint it $word_other"
#define PLUGIN_CONTEXT \
    J({"source": "$peer", "destination": "skills", "lang": "en-US", "session": {"session_id": "$session"}})

const Transformer *transformer(Case *t); /* the case's row, or the subject in its place */
const char *trigger_of(Case *t);         /* with none, the case is `absent` */
bool takes_a_match(Case *t);

/* Keeps the instance as `plugin`, its entry point as `found.0`, and the text of what it emits as `emitted`.
 */
void load_plugin(Case *t);

/* An expression for the first argument of `transform`. The engine has already filled the slot `colour`. */
const char *plugin_input(Case *t, const char *utterance);

/* Keeps the context that it was given as `context`. */
const Frame *call_plugin(Case *t, const char *utterance);

/* Loads it and has it act: the control is that its trigger changes the outcome. */
const json_t *trigger_plugin(Case *t);

/* The context as it has left it: what it changed in place, under what it returned. */
const json_t *context_after(Case *t, const json_t *result);
