/* A row that needs attention, in plain text: for the terminal and for JUnit. */
#pragma once

#include "report/text.h"

/* Its findings and failed controls with what was sent, the reasons, the traceback, and how to rerun it.
 * `findings`, if given, replaces the row's own; otherwise explained ones are told briefly unless `all`. */
void put_failure(GString *out, const json_t *results, const json_t *row, const json_t *findings, bool all);

#define CARRIED_HEADING "Known gaps carried to a later version"

/* A line for each gap that explains a finding on a later version than its own. */
json_t *carried_gaps(const json_t *results);

/* The command that judges one clause again. */
void put_rerun(GString *out, const json_t *results, const char *id);

/* {REASON: [ID...]} for the cases of these rows that the harness could not judge. */
json_t *errors_by_reason(const json_t *rows);

/* One element of results_voided, but for its ids: "24 attempts: REASON (GAP, 1 time)". */
void put_voided(GString *out, const json_t *cause);

/* "A, B, C and 7 more" */
void put_some_ids(GString *out, const json_t *ids);

/* A line for each part of a subject, such as an intent, that was left out in whole or in part, and why. */
json_t *parts_not_judged(const json_t *rows);
