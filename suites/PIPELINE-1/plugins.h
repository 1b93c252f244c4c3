/* The real pipeline plugins, as cases. */
#pragma once

#include "PIPELINE-1/rounds.h"
#include "support/fallback.h"
#include "support/matchers.h"

/* The first three are the matchers, whose stacks have `intent-a`; the others take no registration. The last
 * is the persona plugin again, with personas to summon. */
extern const Matcher every_plugin[10];
#define EACH_PLUGIN_ONCE .table = every_plugin, .table_rows = 9, .row_size = sizeof(Matcher)
#define STOCK_MATCHERS .table = every_plugin, .table_rows = 3, .row_size = sizeof(Matcher)
#define MATCHERS_AND_POLLS .table = every_plugin, .table_rows = 6, .row_size = sizeof(Matcher)

/* The poll that the case's plugin runs, or NULL. */
const PollProtocol *poll_of_plugin(Case *t);

/* The language of the case's stack; and `fields` (may be NULL) with that as their `lang`. */
const char *stack_lang(Case *t);
const char *in_stack_lang(Case *t, const char *fields);
