/* The releases or commits of one package, from one to another, for a bisection. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

/* An array of Requirement, oldest first, both ends included. `package` is a name, a git URL or a checkout.
 * The ends are releases if it is a name and both look like versions; else they are git refs. */
GPtrArray *span_points(const Lock *lock, const char *package, const char *from, const char *to,
                       const Toolchain *tools, GError **error);

/* "ovos-core 3.2.1a1", or "ovos-core COMMIT (its subject)". */
char *span_describe(const Requirement *point);
