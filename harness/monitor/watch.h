/* Runs every monitor over one trace after another, in bounded memory. For one thread. */
#pragma once

#include "matrix/record.h"
#include "monitor/monitor.h"

/* All is borrowed. Only `json` is needed. */
typedef struct {
    const json_t *json;
    json_int_t place;    /* its line in a file, or its place in a transcript */
    double at;           /* negative: not known */
    const char *sender;  /* HARNESS_SENDER's frames are seen, but never judged */
    bool loose;          /* it is not strict JSON */
    bool twin, no_twin;  /* where that is known */
    const char *owner;   /* the case that it belongs to */
    const char *attempt; /* that case's nonce */
    bool provoked;       /* that case draws wrong frames on purpose */
} Sighting;

/* `on_finding` (may be NULL) is told of each finding when it is first seen. */
typedef void FindingHandler(const Monitor *monitor, const Finding *finding, void *data);
Watch *watch_new(FindingHandler *on_finding, void *data);
void watch_free(Watch *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

/* Before each trace, and wherever frames may have been missed. `source` (copied) names it in findings. With
 * `partial`, frames have been left out of it throughout. */
void watch_begin(Watch *w, const char *source, bool partial);

void watch_hear(Watch *w, const Sighting *sighting);

/* The trace has gone on until then. */
void watch_pass_time(Watch *w, double at);

/* A new list with a record, of the case MONITOR_CASE, for each monitor that was exercised. */
GPtrArray *watch_records(Watch *w);

/* Adds to `records` what a record of the same clause and bridge mode lacks, or the whole. It takes `record`.
 */
void monitor_records_add(GPtrArray *records, Record *record);

/* Tries each monitor on its two written traces. Appends a line for each problem, and gives their number. */
unsigned monitors_check(GString *out);
