/* Every deadline in the harness is a reading of this clock. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Seconds on the monotonic clock, less the time that this one was held. */
double clock_now(void);

/* Stops it and starts it again, from one thread, while a person looks at a service in a debugger. */
void clock_hold(bool held);

/* Where the monotonic clock will stand at that reading, if this one runs on from now. */
double clock_in_real_time(double reading);
