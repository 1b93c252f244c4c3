/* What the audit's files share.
 *
 * A fault changes what a case reads, and nothing else: the suite, its scopes and its checks run as ever, and
 * other cases see the truth. It begins at one reading of the suite, and ends with the verdict on the
 * expectation that it challenges. */
#pragma once

#include "audit/audit.h"
#include "base/intern.h"
#include "judge/reader.h"
#include "matrix/fields.h"

typedef enum {
    EFFECT_DROP,
    EFFECT_DUPLICATE,
    EFFECT_DELAY,
    EFFECT_ALTER,
    EFFECT_INJECT,
} Effect;

#define EVERY (-1)

/* One time that the suite looked at the evidence. It lasts as long as its case; its texts are interned. */
typedef struct {
    const char *key; /* finds it again in another attempt */
    const char *shown;
    Query query;
    GPtrArray *entries; /* the true ones */
} Look;

/* A fault to try. Its texts are interned. */
typedef struct {
    Effect effect;
    const char *key, *shown; /* of the look at which it begins */
    int nth;                 /* of what that gives, or EVERY */
    const char *edit;        /* a template of one (audit/example.h), or NULL */
    const char *outcome;     /* once it has been tried in vain */
} Alteration;

/* One way in which an expectation must be seen to fail. */
typedef struct {
    const char *label, *file; /* interned */
    int line;
    Claim claim;
    bool wants_frame; /* "missing" is not the finding that it is after */
    GArray *alterations;
    guint next;
    bool met;
    /* In the latest attempt: */
    bool planted, landed, concluded;
    GHashTable *shown; /* a true entry, to what the suite gets in its place; it lasts as long as the case */
} Challenge;

typedef enum {
    STAGE_CLEAN,
    STAGE_MUTED,
    STAGE_FAULTED,
} Stage;

struct Audit {
    Reader reader; /* first, so that the judge's pointer is the audit's */
    Stage stage;
    Record *clean;
    GPtrArray *challenges;
    json_t *computed, *absences, *topics;
    int attempts, mishaps;
    bool passes_muted;
    bool judges_bus; /* the clean attempt read only echoes, so the bus is the service to mute */
    bool one_by_one; /* the last attempt's faults got in each other's way */
    /* Of the attempt in progress: */
    GPtrArray *looks;
    const char *last_check;
};

static inline Alteration *next_alteration(const Challenge *challenge)
{
    bool open = !challenge->met && challenge->next < challenge->alterations->len;
    return open ? &g_array_index(challenge->alterations, Alteration, challenge->next) : NULL;
}

/* reader.c */
extern const Reader audit_hooks;

/* challenges.c: for an expectation that has held in the clean attempt. */
void challenges_add(Audit *audit, Case *t, const Check *check);

/* topics.c */
void topics_note_check(Audit *audit, Case *t, const Check *check);
void topics_note_entries(Audit *audit, Case *t);

/* entries.c: entries that belong to the case */
const Entry *entry_edited(Case *t, const Entry *entry, const char *edit);
const Entry *entry_delayed(Case *t, const Entry *entry, const Scope *scope);
const Entry *entry_made_up(Case *t, const Query *query); /* NULL if none can be */
const char *topic_example(Case *t, const char *wanted);
