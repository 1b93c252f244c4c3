/* The little that is remembered of a run, so that the front page never reads a results file. */
#pragma once

#include "daemon/ledger.h"

/* {"target", "folder", "started", "specs": {SPEC: [clauses that hold, clauses tested]}}. `folder` is the
 * run's place in its job's files. With no folder it is a run of some selection, and only whole specs count.
 */
json_t *brief_of_run(const json_t *results, const char *target, const char *folder);

/* Writes verdicts.json, {"verdicts": {ID: VERDICT}}, for the targets side by side. */
bool briefs_write_verdicts(const json_t *results, const char *folder, GError **error);

bool briefs_save(const char *state, JobId id, const json_t *briefs, GError **error);

/* A job's briefs, each with its "job", as JSON text parted by commas; NULL if it has none. */
char *briefs_load(const char *state, JobId id);
