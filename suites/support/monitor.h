/* The one header of a file of monitors; docs/monitors.md is its guide. */
#pragma once

#include "bus/transcript.h" /* for HARNESS_SENDER */
#include "matrix/fields.h"
#include "monitor/monitor.h"
#include "support/dialect.h"
