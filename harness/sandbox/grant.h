/* What confined code may reach, beyond the system's programs and libraries. */
#pragma once

#include "base/descriptors.h"
#include "sandbox/means.h"

/* JSON arrays, borrowed. A path is absolute, covers all below it, and is passed over if it is not there. */
typedef struct {
    const json_t *read, *write;
    const json_t *ports; /* the only TCP ports that it may connect to; NULL: any */
} Grant;

/* Adds a path, which may be relative. */
void paths_add(json_t *paths, const char *path);

/* The same, unless it holds the user's home: that is never opened on a guess. */
void paths_add_guess(json_t *paths, const char *path);

/* Whether the path is the system's, or at or below one of these. */
bool paths_cover(const json_t *paths, const char *path);

/* A Landlock ruleset for ProcessSpec; declare it g_auto. It also keeps the process from signalling any but
 * its own descendants. 0 if the machine has no Landlock, and -1 on error. */
Descriptor grant_ruleset(Means means, const Grant *grant, GError **error);

/* A new path by which this process, and none that it starts, can reach a folder that is out of its view. Add
 * it to the grant. */
char *grant_hold_folder(Means means, const char *folder, GError **error);

typedef enum {
    CONFINE_BUILD,    /* it has the machine's network */
    CONFINE_STACK,    /* it has a network of its own if `means.network` */
    CONFINE_PRELOADER /* the same, but it forks for stacks whose folders it cannot see */
} Confinement;

/* Confines this process, which must have no threads. With `means.view` it must be in a mount namespace and a
 * PID namespace that it may change. After a failure it may be left half-way: exit it. */
bool grant_enter(Means means, const Grant *grant, Confinement kind, GError **error);
