/* What a matcher does with a registration that is malformed, wholly or in part. */
#pragma once

#include "support/matchers.h"

/* A list of these ends in an empty one. Each is registered for a skill of its own: $skill_0, $skill_1... */
typedef struct {
    const char *label;
    const char *fields; /* merged over the identity; may name the intent itself */
    const char *words;  /* an utterance that fits it, or the bad sample that the log must quote */
} Flaw;

/* PIPELINE-1 §7.3's registry; ends in NULL. */
extern const char *const reserved_intent_names[];

/* The case's matcher dispatches none of them, though each is registered like any other intent. */
void expect_reserved_names_refused(Case *t);

/* Registers each. None may be dispatched on its words. */
void expect_flaws_refused(Case *t, const Flaw *flaws);

/* Registers each over a valid intent, which must go on matching: for flaws that leave nothing to say. */
void expect_flaws_displace_nothing(Case *t, const Flaw *flaws);

/* Sends each on `topic`. One WARN line of the matcher's must name the skill, the name, the language, the
 * topic and the flaw's words, if it has any. The reason is free text, and is not judged. */
void expect_flaws_logged(Case *t, const char *topic, const Flaw *flaws);

/* A selector for the lines that core logs at a level from the modules that start with `module`, and that
 * match the pattern `line` (may be NULL). */
const char *logged_by(Case *t, const char *module, const char *level, const char *line);
