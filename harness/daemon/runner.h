/* Runs the queue's jobs one at a time, each as a child process, and queues the nightly one. */
#pragma once

#include "daemon/queue.h"

typedef struct {
    const Settings *settings;
    Queue *queue;
    char **arguments;    /* those of `serve`, which `ovos-conform job ID` takes too */
    const char *at;      /* the night's local time, "HH:MM", or "never" */
    const char *webhook; /* from the environment, or NULL */
} Runner;

/* A thread's function: `data` is a Runner. It returns once the queue is closed. */
void *runner_main(void *data);
