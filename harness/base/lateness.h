/* How long the machine kept some processes from running: the time that their threads waited for a core, the
 * time that a hypervisor took away, and the sampler's own lag. A process that sleeps or computes for long
 * adds nothing. Any thread may use this. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

typedef struct Lateness Lateness;

Lateness *lateness_new(void);
void lateness_free(Lateness *lateness);

/* Call it every so often. This process is always sampled. `lag` is how much later than meant the call comes.
 */
void lateness_sample(Lateness *lateness, const pid_t *others, size_t count, double lag);

/* In seconds, as far as the samples tell. The times are readings of base/clock.h. */
double lateness_between(Lateness *lateness, double from, double to);
