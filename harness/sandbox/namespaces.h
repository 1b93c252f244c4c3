/* Linux's namespaces. */
#pragma once

#include "base/error.h"

#include <sched.h>

/* Moves this process, which must have no threads, into the namespaces that `holder` keeps for a run
 * (sandbox/confined.h; 0 for none), and then into new ones of the CLONE_NEW* `flags`. It keeps its ids, a new
 * network has loopback alone, and a new PID namespace has its own /proc.
 *
 * Only a child can enter a PID namespace, so this may return in one, while the parent waits and exits as the
 * child does. After a failure the process may be left half-way: exit it. */
bool namespaces_enter(pid_t holder, int flags, GError **error);
