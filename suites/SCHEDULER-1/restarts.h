/* Two restarts of core, each of which several clauses are judged from, since a restart costs a boot. The
 * first case that asks for one brings it about; the others read the same frames. A repeat gets a restart of
 * its own. Both set $skill to the owner, which no loaded skill is. */
#pragma once

#include "SCHEDULER-1/clock.h"

typedef struct {
    double base;        /* the time from which the schedules are laid out */
    Scope *whole;       /* from the first request on */
    Scope *restarted;   /* from the kill on */
    const Frame *ready; /* the first after the kill; may be missing, as may the next */
    const Frame *list;  /* the owner's schedules, once the scheduler is back */
    const json_t *notes;
} Restart;

/* Core is killed just after "rung" has fired, starts again at base + 2000, and is then stepped to base +
 * 2500.
 *
 *   rung       daily from now, count 5        done       at once
 *   once       at 400, from REMOTE_CONTEXT    future     at 2500, from REMOTE_CONTEXT
 *   late       every 600 from 100, count 10   skip       the same, under the policy skip
 *   fleeting   ephemeral, at 400              passing    ephemeral, every 2400 from now
 *   spent      the same as skip, count 3      delay      in 400 s; notes.accepted is [earliest, latest]
 *   graced     the same as skip, with a grace of 400
 *   zoned      at noon in a zone that goes from +09:00 to +05:30
 *
 * notes.stored says which of future, fleeting and passing were in the state folder. */
Restart after_downtime(Case *t);

/* Core is killed on its answers to cancelling "dropped" and to scheduling "kept", at base. It starts again
 * a day earlier, and is asked for "early", which is due at once, and for "anchored", hourly from base + 900.
 * Some evaluations later the clock is set to base + 100, and "anchored" is read.
 *
 * notes.stored says whether "early" was in the state folder before that, and notes.set_after is the place in
 * the transcript at which the clock was set. */
Restart with_unset_clock(Case *t);
