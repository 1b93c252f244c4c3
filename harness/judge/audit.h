/* The audit of one case: a clean attempt and, if that passes, one with the services muted and as many under
 * faults as it takes to see each expectation fail. docs/audit.md has the method and the fields. */
#pragma once

#include "base/json.h"

typedef struct Audit Audit;

Audit *audit_new(void);
void audit_free(Audit *audit);

/* Takes the record of the attempt that has just ended. Gives NULL while the case must be heard again; then
 * the clean attempt's record, which is the caller's, with the member "audit". */
json_t *audit_advance(Audit *audit, json_t *record);
