/* Makes a lock anew, where pins/amend.h changes one as little as it can. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

/* Each member may be NULL or false. */
typedef struct {
    const char *from; /* a requirements file, which says what is wanted in place of the lock */
    const char
        *channel;      /* limits the versions; without `from`, also which of the lock's packages are wanted */
    const char *as_of; /* YYYY-MM-DD (that day included, in UTC) or an ISO 8601 time */
    bool update;       /* newest releases, and each git pin's ref as it is now; the others imply it */
    bool dev;          /* every package of OVOS's own at its repository's dev branch */
    const char *const *pins;
} Relock;

/* Git pins of `lock` may learn their versions. */
Lock *relock(Lock *lock, const Relock *request, const Toolchain *tools, GError **error);
