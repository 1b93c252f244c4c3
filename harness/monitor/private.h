/* What the files of monitor/ share. */
#pragma once

#include "monitor/privacy.h"
#include "monitor/watch.h"

#define END_MARKER "ovos.utterance.handled"
#define MOST_TURNS 512
#define MOST_STEPS 40 /* of a turn, for its diagram */

/* A frame of a turn. */
typedef struct {
    json_int_t number, place; /* several frames may have one place */
    double at;
    char *type, *sender;
} TurnStep;

typedef struct {
    const Monitor *monitor;
    const char *expected, *seen;
    double at; /* negative: when a later turn has ended */
    json_int_t number;
    guint64 turns; /* how many had begun */
} Debt;

typedef struct {
    TurnFacts facts;
    char *key, *session_id, *owner;
    GList link; /* in the queue of turns */
    guint64 number;
    guint64 follows; /* the number of the turn that this one displaced, or 0 */
    double entered;  /* when its last utterance came */
    int handlers;    /* that are running */
    bool provoked, under_way, has_trio;
    GQueue steps;
    json_t *states; /* by clause */
    json_t *copies; /* {topic: how many more came under its spec name than under its legacy one} */
    GArray *debts;
} HeardTurn;

typedef struct {
    GHashTable *by_key;
    GQueue queue; /* the one that was heard of longest ago first */
    guint64 count;
    json_int_t frames; /* so the number of the latest */
    bool partial;
} Turns;

struct Watch {
    FindingHandler *on_finding;
    void *data;
    char *source;
    Turns turns;
    GHashTable *listeners; /* arrays of Monitor, by topic */
    GHashTable *patterns;  /* by address */
    GHashTable *records;   /* by Monitor */
    json_t *states, *provoked;
    double next_debt;
    /* While a frame is being heard: */
    const Monitor *monitor;
    const Sighting *sighting;
    const Heard *frame;
    HeardTurn *turn;
    GStringChunk *texts;
};

/* turns.c */
void turns_clear(Turns *turns);
HeardTurn *turn_for(Turns *turns, const Heard *frame, const char *tag);
bool turn_takes_for_twin(HeardTurn *turn, const Heard *frame);
void turn_add(Turns *turns, HeardTurn **where, const Heard *frame, const Sighting *sighting);

/* findings.c. `number` is the offending frame's. */
Record *record_of_monitor(Watch *w, const Monitor *monitor);
void finding_note(Watch *w, const Monitor *monitor, const HeardTurn *turn, json_int_t number,
                  const char *expected, const char *seen);

/* privacy.c. It gives a new string. */
char *without_values(const char *differences);
