/* A deployment's own configuration: the mycroft.conf that the stack ships, with `--config` over it. The rows
 * that bind deployers are judged on this, since the harness's stacks override much of it. They need CORE. */
#pragma once

#include "support/suite.h"

/* The value at a path such as "intents.match_timeout", or NULL. */
const json_t *shipped_setting(Case *t, const char *path);

/* intents.pipeline, which must name a stage, as a control. */
const json_t *shipped_pipeline(Case *t);
