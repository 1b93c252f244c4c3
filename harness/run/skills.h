/* What must be known of the skills among the subjects before their stacks start. */
#pragma once

#include "run/subject.h"

/* Gives each skill its "langs", "golden" rows, the "golden_stages" for those, whether it is "sandboxed", and
 * a configuration for all that. Two skills or more also get a subject of FLEET_GROUP, with them as "members".
 * `config` (may be NULL) is the user's. */
bool skills_prepare(json_t *plugins, const Subjects *subjects, const Environment *environment,
                    const Toolchain *tools, const json_t *config, GError **error);

/* A line for each pipeline that decides among them; NULL if there is no skill. */
json_t *skills_matchers(const json_t *plugins);
