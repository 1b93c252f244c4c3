/* A bus client follows some frames with a twin: a copy on the topic that older code listens to. */
#pragma once

#include "bus/transcript.h"

TwinTest is_legacy_twin;
