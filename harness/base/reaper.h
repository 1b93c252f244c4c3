/* The forked half of base/process. It runs beside a copy of threads that no longer exist, so it takes no
 * lock and allocates nothing. */
#pragma once

#include "base/process.h"

typedef struct {
    pid_t pid;
    int failure; /* errno of a failed start, else 0 */
} ReaperGreeting;

/* Starts the program and writes a ReaperGreeting to `lifeline`. When the child ends or the lifeline closes,
 * it kills every descendant and writes the child's exit code as an int. */
G_GNUC_NORETURN void reaper_main(const char *program, const ProcessSpec *spec, int lifeline);

/* The same for a child that this process, a subreaper already, has forked. Returns only if it is none. */
int reaper_take_over(pid_t child, int lifeline);
