/* The one header of a file of monitors; docs/monitors.md is its guide. */
#pragma once

#include "matrix/fields.h"
#include "monitor/monitor.h"
#include "support/dialect.h"
