/* The releases or commits of one package, from one to another, for a bisection. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

/* An array of Requirement, oldest first, both ends included. `package` is a name, a git URL or a checkout.
 * The ends are releases if it is a name and both look like versions; else they are git refs. */
GPtrArray *span_points(const Lock *lock, const char *package, const char *from, const char *to,
                       const Toolchain *tools, GError **error);

/* The lock as it would have been on the day of a release that is older than its own, since old releases
 * seldom run on today's libraries. NULL for any other point, and if that stack cannot be had. */
Lock *span_lock_of_the_day(Lock *lock, const Requirement *point, const Toolchain *tools);

/* "ovos-core 3.2.1a1", or "ovos-core COMMIT (its subject)". */
char *span_describe(const Requirement *point);
