/* One call of uv's resolver. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

#define RESOLUTIONS_FOLDER "resolutions" /* in the cache */

typedef struct {
    const Lock *lock;        /* its overrides and channel carry over, and its versions are preferred */
    GPtrArray *wanted;       /* of Requirement, each with a name; git pins learn their versions */
    const char *constraints; /* the text of a constraints file, or NULL */
    const char *as_of;       /* the date of the last uploads that count, or NULL */
    bool newest;             /* prefer the newest releases to the lock's */
    GPtrArray *refreshed;    /* the same for these names only; may be NULL */
    bool finals;             /* no pre-release unless one is asked for; else OVOS's own packages may be one */
    bool lenient; /* take out of `wanted`, and say so, what is unreleased, does not fit or does not build */
    GPtrArray *guessed; /* the same for these names only, whose versions are guesses; may be NULL */
} Resolution;

/* A lock, with hashes, of what is wanted and all that it needs. Unless the newest of something is asked for,
 * an earlier answer to the same question is reused, so an edit that changes no requirement asks no index. */
Lock *resolve(const Resolution *resolution, const Toolchain *tools, GError **error);

/* Whether resolve failed because requirements contradict one another. */
bool resolve_found_conflict(const GError *error);
