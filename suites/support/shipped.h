/* What a deployment gets when it configures nothing. The harness's own stacks override much of it. */
#pragma once

#include "support/suite.h"

/* intents.pipeline in ovos-config's defaults, read inside core. */
const json_t *shipped_pipeline(Case *t);
