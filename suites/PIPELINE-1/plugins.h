/* The real pipeline plugins, as cases. */
#pragma once

#include "PIPELINE-1/rounds.h"
#include "support/matchers.h"

/* On the stock_plugins stack. The first three are the matchers; the others take no registration. */
extern const Matcher every_plugin[9];
#define STOCK_MATCHERS .table = every_plugin, .table_rows = 3, .row_size = sizeof(Matcher)
#define IN_STOCK_LANG J({"lang": "et-EE"})
