/* Starts a program in the sandbox. The harness starts itself, confines itself and becomes that program. */
#pragma once

#include "base/process.h"
#include "sandbox/grant.h"

#define CONFINE_COMMAND "confine"
#define HOLD_COMMAND "hold-namespaces"

typedef struct {
    Means means;
    Grant grant;
    Confinement kind;
    bool offline; /* it gets a network of its own, if the means allow */
    pid_t holder; /* 0, or the process whose namespaces it joins */
} Confined;

/* As process_start and process_run. argv[0] is a path, and `env` is not NULL. */
Process *confined_start(const Confined *confined, const ProcessSpec *spec, GError **error);
bool confined_run(const Confined *confined, const ProcessSpec *spec, double timeout, ProcessOutput *output,
                  GError **error);

/* A process that keeps a user and a PID namespace for a run, so that its preloader can fork into its stacks
 * and none of them sees another process. Freeing it kills all that is in there. */
Process *holder_start(GError **error);

ExitCode confine_main(char **argv);
ExitCode holder_main(char **argv);
