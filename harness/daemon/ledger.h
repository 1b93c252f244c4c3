/* Jobs on disk. STATE/jobs/ID/ holds job.json (the record that the API shows), history.json (a brief of each
 * run, for the plots) and out/ (the files that are served). Every file is replaced atomically. */
#pragma once

#include "base/json.h"
#include "daemon/settings.h"

typedef unsigned JobId; /* 0 is none */

/* Makes the state folder, private if it is new. */
bool ledger_open(const char *state, GError **error);

/* A descriptor that holds STATE/NAME against other processes until it is closed; -1 if one holds it and
 * `wait` is false. */
int ledger_claim(const char *state, const char *name, bool wait);

JobId ledger_parse_id(const char *text);

/* Of two pointers to JobId. */
int ledger_compare_ids(const void *a, const void *b);

char *ledger_path(const char *state, JobId id, const char *name);

/* An array of JobId, oldest first. */
GArray *ledger_list(const char *state);

/* Makes the folder of a new job, which no other process can get too. Gives its record, not yet saved. */
json_t *ledger_start(const char *state, const json_t *request, GError **error);

JobId job_id(const json_t *job);
bool job_is_over(const json_t *job);

/* Sets the state, and the time that goes with it. */
void job_move(json_t *job, const char *state);

bool ledger_save(const char *state, const json_t *job, GError **error);

json_t *ledger_load(const char *state, JobId id, GError **error);

/* Says on stderr which records cannot be read. Such jobs are left out, and left alone. */
void ledger_check(const char *state);

/* Removes the oldest finished jobs, and the files of the less old. The last night's files stay. */
void ledger_retain(const Settings *settings);
