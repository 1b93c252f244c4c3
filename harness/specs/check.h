/* Holds a spec's rows against its document, in both directions. */
#pragma once

#include "specs/spec.h"

/* Appends a paragraph to `out` for each problem, and gives their number. `links` is {CLAUSE: [TEXT...]}: what
 * else to look at when a row's sentence changes. It may be NULL. */
unsigned spec_check(const Spec *spec, const Document *document, const json_t *links, GString *out);
