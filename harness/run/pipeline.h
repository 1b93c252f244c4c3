/* From a lock to its results: the environments, the folder, the suites of the selection, and their rows. */
#pragma once

#include "matrix/gaps.h"
#include "run/run.h"
#include "run/subject.h"

/* Everything is borrowed. */
typedef struct {
    const Toolchain *tools;
    const char *skill_pins;   /* NULL, or the file of a second lock */
    const Subjects *subjects; /* NULL, or the only packages to judge */
    json_t *rows;             /* the selection; with a subject, the rows that cannot judge it are removed */
    const Gaps *gaps;
    const json_t *base;      /* NULL, or results to take all from that the change cannot reach */
    bool all;                /* but take nothing */
    const json_t *checkouts; /* NULL, or under --debug the folders of those among the pins */
    const json_t *facts;     /* the results' fields that only the caller knows */
    void (*on_row)(json_t *row, void *data); /* may be NULL; takes each row when its last case is done */
    void (*on_records)(const GPtrArray *records, void *data); /* may be NULL; all of them, at the end */
    RunRequest
        request; /* but for its environments, sandbox, plugins, races and `on_clause`, which are filled in */
} Pipeline;

/* `request.out`, which the caller has claimed and checked, receives the lock, the logs and the transcripts,
 * and loses an earlier run's reports; the caller writes the new ones. */
json_t *pipeline_run(const Pipeline *pipeline, const Lock *lock, GError **error);
