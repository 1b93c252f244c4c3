/* What the audit's files share. A trial is one attempt of an audited case.
 *
 * A fault changes the case's view of the evidence, and nothing else: the suite, its scopes and its checks run
 * as ever, and other cases see the truth. It begins at one reading of the suite, and ends with the verdict on
 * the expectation that it challenges. */
#pragma once

#include "judge/case.h"

#include "base/intern.h"
#include "matrix/fields.h"

typedef enum {
    EFFECT_DROP,
    EFFECT_DUPLICATE,
    EFFECT_DELAY,
    EFFECT_HASTEN,
    EFFECT_ALTER,   /* one field, by an edit */
    EFFECT_GARBLE,  /* every value of the data */
    EFFECT_GROW,    /* a further member or item everywhere */
    EFFECT_CORRUPT, /* bytes that are neither JSON nor UTF-8 */
    EFFECT_INJECT,
} Effect;

#define EVERY (-1)

#define EACH_OF(Type, item, array)                                            \
    for (guint item##_index = 0; item##_index < (array)->len; item##_index++) \
        for (Type *item = (array)->pdata[item##_index]; item; item = NULL)

/* One time that the suite looked at the evidence. Its key and ordinal find it again in another attempt. */
struct Reading {
    const char *key, *shown;
    const char *step;
    const Reading *first; /* of the same thing since the last expectation, if this is not */
    int ordinal, controls_before;
    const Scope *scope;       /* NULL for a taken call, a value or a file */
    const Selector *selector; /* NULL for a value or a file */
    GPtrArray *frames;        /* what it gave */
    bool repeated;            /* a later reading was of the same thing */
    bool listed, controlled;  /* it gave all that there was; a control rests on it */
};

/* A reading; or a value at whose field the suite looked, or which it matched with a pattern. */
typedef struct {
    const Reading *reading;
    const json_t *value, *pattern, *found;
    const char *path; /* a line for each step, since a key may hold dots */
} Clue;

/* Where in the evidence a value is. */
typedef struct {
    const Reading *reading;
    int nth;
    const json_t *path;
} Place;

/* A fault to try. Its strings are interned. */
typedef struct {
    Effect effect;
    const char *key, *shown;
    int ordinal, nth;    /* of the readings with that key, and of what the reading selects (or EVERY) */
    bool onwards;        /* later readings of the same thing too: a suite may ask until it likes the answer */
    bool corrupt;        /* of what is injected */
    const char *edit;    /* a template of one (base/example.h), or NULL */
    int rank;            /* the lowest is tried first */
    const char *outcome; /* once it has been tried in vain */
} Ploy;

/* One way in which an expectation must be seen to fail. */
typedef struct {
    const char *label, *file; /* interned */
    int line;
    Claim claim;
    bool wants_frame; /* "missing" is not the finding that it is after */
    bool computed;    /* its ploys are guesses, so a finding alone does not show that one has worked */
    GArray *ploys;
    guint next;
    bool met;
    bool wants_solitude; /* it has failed, but another fault may have been the cause */
    bool held_again;     /* in a rerun: so a rerun as such does not fail it */
} Challenge;

/* A ploy at work in a trial. */
typedef struct {
    Challenge *challenge;
    const Ploy *ploy;
    GPtrArray *bindings;
    GHashTable *shown;  /* a true entry, to what is shown in its place or to NULL */
    const Entry *extra; /* shown before the true entry at `extra_at` */
    size_t extra_at;
    bool landed, lifted;
    bool had_company; /* another fault landed before the verdict */
} Planted;

typedef enum {
    TRIAL_CLEAN,
    TRIAL_MUTED,
    TRIAL_FAULTED,
} TrialKind;

struct Trial {
    TrialKind kind;
    Audit *audit;
    const char *step, *control; /* the labels of the latest expectation, and of the latest control since */
    double step_began;
    int controls;
    GPtrArray *readings, *clues, *planted;
    bool shielded;
    bool judges_bus;       /* the clean attempt read only echoes, so the bus is the service to mute */
    GPtrArray *challenges; /* the audit's; a clean trial adds to these three */
    json_t *absences, *topics;
};

/* clues.c */
void clues_listen(Case *t); /* to the calling thread; NULL: no longer */
void clues_note_reading(Case *t, const Reading *reading);
const Clue *clue_back(const Case *t, guint back); /* from the last; NULL past the first */
GArray *places_of(Case *t, const json_t *value);  /* of Place, the nearest first */

/* ploys.c */
void challenges_add(Case *t, const Check *check);

/* topics.c */
void topics_note_check(Case *t, const Check *check);
void topics_note_absence(Case *t, const Check *check, const Reading *reading);
void topics_note_entries(Case *t);

/* forge.c: entries that belong to the case */
const Entry *forge_altered(Case *t, const Entry *entry, const Ploy *ploy);
const char *topic_example(Case *t, const char *wanted);
const Entry *forge_selected(Case *t, const Reading *reading,
                            const Ploy *ploy); /* NULL if none can be made up */

/* The trial of a case whose suite is now reading; NULL if it is shielded or not audited. */
static inline Trial *trial_of(const Case *t)
{
    return t->trial && !t->trial->shielded ? t->trial : NULL;
}
