/* How much of the machine's CPU time goes unused. */
#pragma once

#define IDLENESS_SECONDS 0.1

/* Start it zeroed. */
typedef struct {
    double read_at;
    unsigned long long idle_ticks;
} Idleness;

/* The number of cores that stood idle since the last reading. A reading takes IDLENESS_SECONDS, and gives its
 * figure once: until the next, this gives 0. */
double idle_cores(Idleness *idleness);

/* By a hypervisor, since the machine started: the mean over its cores. */
double seconds_stolen_from_a_core(void);
