/* The paths that a run opens to its services because the user has named them, and the news of those that it
 * has kept closed. */
#pragma once

#include "run/run.h"

/* New arrays. For every service: the toolchain's paths, the environments, and the files that the user's
 * configuration names. For one that --service starts: also the current folder, and what its command names. */
json_t *openings_for_services(const Toolchain *tools, const RunRequest *request);
json_t *openings_for_commands(const RunRequest *request);

/* A new array of sentences, from the run's logs and records. */
json_t *openings_missed(const RunRequest *request, const GPtrArray *records);
