/* The base of a pre-flight is judged once for each lock, build of the harness and set of options. */
#pragma once

#include "cli/judging.h"

/* As judging_run, with the reports written too, but from the cache if it can be. The folder has been
 * through judging_empty_folder. */
json_t *base_cache_judge(Judging *judging, const Lock *lock, const char *folder, GError **error);
