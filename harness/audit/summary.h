/* Sums up the records of an audit (audit/audit.h). docs/audit.md has the fields. Results are the caller's. */
#pragma once

#include "matrix/record.h"

#define AUDIT_LEAST_PERCENT 95

/* The stated reasons for survivors, from the file, or with NULL the built-in ones. */
json_t *reasons_load(const char *path, GError **error);

json_t *audit_summary(const GPtrArray *unsorted, const json_t *reasons);
ExitCode audit_exit_code(const json_t *summary);
