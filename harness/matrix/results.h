/* A run as one JSON value, results.json, which docs/results.md describes. Arguments stay the caller's, but
 * results share values with them. */
#pragma once

#include "matrix/gaps.h"
#include "matrix/record.h"
#include "matrix/verdict.h"

#define DEFAULT_RESULTS "results/results.json"

/* `rows` is a selection from the catalogue; for a shard, its own rows only. `records` is an array of
 * Record, one per case, bridge mode and repeat, or as results_fold leaves them.
 * `facts` holds the top-level fields, "pins" among them. `gaps` may be NULL. */
json_t *results_build(const json_t *rows, const GPtrArray *records, const Gaps *gaps, const json_t *facts);

/* Takes a record into a list that owns them. A repeat that agrees with an earlier one is only counted there.
 */
void results_fold(GPtrArray *records, Record *record);

/* One element of "clauses". Records of other clauses are ignored. */
json_t *results_row(const json_t *clause, const GPtrArray *records, const Gaps *gaps, const json_t *facts);

/* The way back: one repeat of a case of a row, or NULL. */
Record *results_record(const json_t *row, const json_t *item);

/* Whether the run had every case. Less traffic may not show a monitor a fault that is still there. */
bool results_are_whole(const json_t *results);

/* Whether the expectations of any of its cases were reached. */
bool row_was_judged(const json_t *row);

ExitCode results_exit_code(const json_t *results, bool strict);

/* Reads and validates a results file, or the results.json in a folder. */
json_t *results_load(const char *path, GError **error);

/* {VERDICT: count} for an array of rows, with every verdict. */
json_t *results_totals(const json_t *rows);

/* Whether it passes, but only through a legacy dialect; and how many of the rows do. */
bool row_is_legacy_pass(const json_t *row);
size_t results_legacy_passes(const json_t *rows);

/* Those of the rows that no spec demands. */
json_t *results_practices(const json_t *rows);

/* Why attempts were discarded, the commonest first: [{"reason", "gap" or null, "attempts", "times", "ids"}].
 * One cause can void many attempts at once, so `times` may be the smaller. */
json_t *results_voided(const json_t *rows);

/* {SPEC: [row...]} for an array of rows, in their order. */
json_t *results_by_spec(const json_t *rows);

/* {ID: row} */
json_t *results_by_id(const json_t *rows);

/* The results of the whole run, from an array of its shards' results. `names` names them in messages. */
json_t *results_merge(const json_t *shards, const char *const *names, GError **error);
