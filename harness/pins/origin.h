/* Whose a package is, and where its source lives. */
#pragma once

#include "pins/lock.h"
#include "pins/toolchain.h"

/* Whether a normalised name is one of OVOS's or HiveMind's own packages. Only those may be pre-releases. */
bool origin_is_ovos(const char *name);

/* Whether no stack can do without it. */
bool origin_is_essential(const char *name);

/* The URL of a package's repository: that of its git pin in the lock, else the one in the metadata of its
 * locked, or newest, release. Fetches no repository. */
char *origin_of(const Lock *lock, const char *name, const Toolchain *tools, GError **error);

/* The repository that a METADATA file names, or NULL. */
char *origin_in_metadata(const char *metadata);
