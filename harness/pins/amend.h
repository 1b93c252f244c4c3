/* Changes a lock with the fewest other moves. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

/* A new lock with the PINs set or added, with their dependencies, and the overrides on record. Either list
 * may be NULL; with nothing to change it is a copy, and costs nothing. What moved goes to the progress. */
Lock *lock_amend(const Lock *lock, const char *const *pins, const char *const *overrides,
                 const Toolchain *tools, GError **error);

/* The normalised name of the package that a PIN means. For a bare URL or a checkout this builds it. */
char *lock_package_of(const Lock *lock, const char *pin, const Toolchain *tools, GError **error);

/* The heart of lock_amend, which says nothing of moves. `changes` is an array of Requirement, each with a
 * name and, if it is a git pin, a commit. Git pins of `lock` learn their versions. */
Lock *lock_apply(Lock *lock, GPtrArray *changes, const Toolchain *tools, GError **error);

/* A copy of the lock with more overrides, which take effect at the next lock_apply. */
Lock *lock_with_overrides(const Lock *lock, const char *const *overrides, GError **error);

/* An array of Requirement: the changes, and the other packages that the lock wants for themselves, with
 * releases unpinned. */
GPtrArray *lock_wants(const Lock *lock, GPtrArray *changes);
