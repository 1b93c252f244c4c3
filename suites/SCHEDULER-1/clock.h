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

/* Kills core and starts it with its clock at `time`, which takes about 2 s. That the scheduler then answers a
 * list is a control. The scope begins at the kill. */
Scope *restart_core(Case *t, double time);

/* The file at or below `path` that holds this text, or NULL. All three are templates. */
const char *file_holding(Case *t, const char *path, const char *wanted);
