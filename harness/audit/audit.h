/* The audit of one case: a clean attempt and, if that passes, one with the services muted and as many under
 * faults as it takes to see each expectation fail. docs/audit.md has the method and the fields. */
#pragma once

#include "judge/judge.h"

typedef struct Audit Audit;

Audit *audit_new(void);
void audit_free(Audit *audit);

/* Borrowed: the reader for the next attempt. */
Reader *audit_begin_attempt(Audit *audit);

/* Takes the record of the latest attempt; `finished` is false if the case could not be tried to its end.
 * Gives NULL while it must be tried again; then the clean attempt's record, which is the caller's, with its
 * `audit`. */
Record *audit_advance(Audit *audit, Record *record, bool finished);
