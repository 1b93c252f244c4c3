/* The summary of a night, from summary.json's "targets": [{"name", "error" if it could not be judged, else
 * "comparison" and "closed_gaps" unless this was its first run}]. */
#pragma once

#include "base/json.h"

ExitCode night_summary_exit_code(const json_t *targets);

/* Markdown that says only what changed. */
char *night_summary_text(const json_t *targets);
