/* What the files of sandbox/ share. */
#pragma once

#include "sandbox/grant.h"

/* grant.c. A new array: the system's paths, then those of `more`. */
json_t *paths_with_system(const json_t *more);
extern const char *const harmless_devices[];

/* landlock.c */
int landlock_version(void);
bool landlock_enter(int ruleset, GError **error);

/* filter.c */
bool filter_is_available(void);
bool filter_install(Means means, Confinement kind, GError **error);

/* view.c */
bool view_enter(const Grant *grant, GError **error);
