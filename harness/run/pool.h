/* Starts a worker per batch, a few at a time, and reads what they report. */
#pragma once

#include "run/plan.h"
#include "run/run.h"

/* Takes the record. It is called exactly once for each case: with an `error` if its worker ended
 * without a word on it. */
typedef void RecordHandler(PlannedCase *planned, Record *record, void *data);

/* Fills in the outcome, but for its records. */
bool pool_run(GPtrArray *batches, const RunRequest *request, int jobs, RecordHandler *on_record, void *data,
              RunOutcome *outcome, GError **error);
