/* Sentences that fit a template, or an example in skill.json, as a speech recogniser would give them. */
#pragma once

#include "support/suite.h"

/* Each member may be 0. */
typedef struct {
    unsigned variant;       /* another number takes other branches, and other values */
    const char *slot;       /* one to take wherever there is a choice; NULL: as few as can be */
    const json_t *entities; /* {slot: [template...]} */
    const json_t *types;    /* {slot: type} */
    bool by_name;           /* prefer a value that a slot's name or type suggests to its entity's */
} Wording;

const char *sentence_from(Case *t, const char *template, const Wording *wording);

/* The names of the slots in these templates, each once. */
const json_t *slots_of_templates(Case *t, const json_t *templates);
bool template_has_slot(Case *t, const char *template, const char *slot);

/* In lower case, with no punctuation, and with a word for each blank. */
const char *sentence_from_example(Case *t, const char *example);

/* With each match of the regex replaced, and no space at either end. */
const char *replaced(Case *t, const char *regex, const char *whole, const char *with);
