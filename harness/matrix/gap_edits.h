/* Keeps the known gaps in step with results. Each edit describes what it did in `log`, a line a change, and
 * leaves the Gaps fit only for saving. */
#pragma once

#include "matrix/gaps.h"

typedef struct {
    const char *gap;                    /* NULL: write drafts, and extend the gaps that recur */
    const char *case_glob, *label_glob; /* NULL: all */
    const char *package, *kind, *impact, *noticed, *summary, *cause, *link, *bridge,
        *versions; /* NULL: as it is, or as the run shows */
} Acceptance;

/* Records the faults of `rows`, which are rows of `results`, that no gap explains now. */
bool gaps_accept(Gaps *gaps, const json_t *results, const json_t *rows, const Acceptance *how, GString *log,
                 GError **error);

/* Drops what `rows` show to hold or to be checked no longer, and the gaps that this empties. */
void gaps_prune(Gaps *gaps, const json_t *results, const json_t *rows, GString *log);

/* Writes the files that differ from `before`, a deep copy of gaps_files or NULL, and removes the emptied
 * ones. */
bool gaps_save(const Gaps *gaps, const json_t *before, const char *folder, GError **error);

/* Prunes only those findings of one gap for which it also names another symptom. */
void gaps_drop_replaced(Gaps *gaps, const json_t *results, const json_t *rows, const char *gap, GString *log);
