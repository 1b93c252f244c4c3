/* Checks of `required_slots` on the case's matcher, which INTENT-3 and INTENT-4 both demand. Core's backstop
 * hides an engine that ignores them, so the engine's own report is judged beside the dispatch. */
#pragma once

#include "support/matchers.h"

void expect_required_slots_enforced(Case *t);
void expect_undeclared_required_slot_refused(Case *t);
