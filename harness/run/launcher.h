/* The process that forks a run's workers. The parent cannot, for a fork would hang beside GLib's threads; and
 * to start the program anew for each would load its forty libraries each time. */
#pragma once

#include "base/process.h"

#define LAUNCHER_COMMAND "launcher"
ExitCode launcher_main(char **argv);

typedef struct Launcher Launcher;

/* `preloader` is the socket that each worker gets as its standard input, or 0; it stays the caller's. */
Launcher *launcher_start(int preloader, GError **error);
void launcher_free(Launcher *launcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, launcher_free)

/* Starts the worker of run/worker.h. `out` stays the caller's. Free the worker before the launcher. */
Process *launcher_fork(const Launcher *launcher, const char *job_path, int out, GError **error);
