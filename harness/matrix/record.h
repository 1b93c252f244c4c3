/* What one case showed: from the judge, through a worker's pipe, to its row. A record owns its texts. */
#pragma once

#include "base/json.h"

typedef enum {
    STATUS_JUDGED,
    STATUS_BLOCKED,
    STATUS_ABSENT,
    STATUS_UNSTABLE,
    STATUS_ERROR,
} Status;

#define NO_FRAME (-1)

/* The case of a row that its monitor judges, on whatever traffic there was. */
#define MONITOR_CASE "monitor"

/* A check that failed. Only the first two are sure to be there. */
typedef struct {
    const char *label, *seen, *expected, *file;
    int line;
    json_t *sent, *near; /* arrays of texts */
    json_int_t frame;    /* the offending one's place in the transcript, or NO_FRAME */
    const char *sender, *package;
    int fatal;     /* the case broke its stack */
    int advice;    /* it fails a run only under --strict */
    json_t *theft; /* who took whose utterance, as docs/results.md has it */
    int times;     /* a monitor's: how often it came, and the first turns that show it */
    json_t *turns;
    bool foreign; /* it is the doing of a foreign service, so no gap explains it */
} Finding;

/* An attempt that was discarded. Only the first is sure to be there. */
typedef struct {
    const char *reason, *sender, *gap;
    const char *showed; /* its outcome, in words */
    const char *stack;
    json_int_t seq; /* where in that stack's transcript the cause is: one race can void many attempts */
} Voided;

typedef struct {
    const char *clause, *name, *file;
    int line;
    bool bridge;
    Status status;
    const char *reason, *stack, *traceback; /* may be NULL */
    bool legacy;
    bool reused; /* from a pre-flight's base */
    double seconds;
    int repeats;
    GPtrArray *held, *controls; /* labels */
    GPtrArray *findings, *voided;
    Finding *blocked_by;
    GPtrArray *parts; /* of Record: what the case found of each intent, say. Each becomes a case of the row */
    /* Under `--subject`: the case whose gaps count for this one, but for those in the replaced packages. */
    const char *stands_in_for;
    json_t *replaced;
    json_t *displaced; /* under `--service`: by package, what ran in its place. No gap of those counts */
    unsigned
        foreign; /* under `--service`: its stack's services that use no library of OVOS's, as a ServiceSet */
    json_t *frames, *audit; /* for the page and the audit's summary; nothing else reads them */
    GStringChunk *texts;
} Record;

/* A new record is judged, and has no checks yet. */
Record *record_new(const char *clause, const char *name, const char *file, int line);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
GPtrArray *record_list_new(void); /* which owns them */

/* A copy that lasts as long as the record, made valid UTF-8. NULL gives NULL. */
const char *record_keep(Record *record, const char *text);

/* Gives the record. `reason` may be NULL. */
Record *record_end(Record *record, Status status, const char *reason);

/* These copy the texts, and take the references to `sent`, `near`, `theft` and `turns`. */
void record_add_finding(Record *record, Finding finding);
void record_block(Record *record, Finding control);
void record_add_voided(Record *record, Voided voided);

const Finding *record_finding(const Record *record, const char *label); /* or NULL */
bool labels_have(const GPtrArray *labels, const char *label);
bool record_passes(const Record *record);

/* Why the record is no judgement, or NULL. */
const char *record_trouble(const Record *record);

/* What it showed, in words, which the caller frees. Two attempts agree if these do. */
char *record_outcome(const Record *record);

/* record_json.c: the one place where records become JSON, and are read back. Results are the caller's. */
const char *status_name(Status status);
json_t *finding_to_json(const Finding *finding);
json_t *record_to_json(const Record *record);
Record *record_from_json(json_t *json); /* NULL if it is none */
