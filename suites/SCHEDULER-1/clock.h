/* A core whose wall clock the suite sets, through libfaketime, and whose store the suite can read. Its
 * monotonic clock is real. Every case on it runs alone. */
#pragma once

#include "SCHEDULER-1/scheduler.h"

/* It grants `*` to "scheduler-admin", and looks for time zones in $home/zones first. */
extern const Profile with_settable_clock;
#define ON_SETTABLE_CLOCK .profile = &with_settable_clock, .alone = true

double core_time(Case *t);

/* A scheduler distrusts a clock that is behind its store, so a step back is undone when the case ends. */
void set_core_time(Case *t, double time);

/* The path of a file below `folder` that holds this text, or NULL. Both are templates. */
const char *file_holding(Case *t, const char *folder, const char *wanted);
