/* The two locks of a pre-flight. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

/* Each member but `pins` may be NULL or false. */
typedef struct {
    const char *const *pins;      /* the change */
    const char *const *with;      /* PINs for both sides */
    const char *const *overrides; /* for the candidate, and for a base that cannot do without them */
    /* Each "lock" or a ref, for all or after "PIN=" for one. Else a pull request's own base, or dev. */
    const char *const *bases;
    bool no_merge;
} TrialRequest;

typedef struct {
    Lock *base, *candidate;
    GPtrArray *warnings; /* of strings: what a reader of the verdict should know */
} Trial;

/* What moved, and each warning, goes to the progress. A change that changes nothing is bad input. */
Trial *trial_prepare(const Lock *lock, const TrialRequest *request, const Toolchain *tools, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)
