/* Many skills, added to a lock whose own OVOS packages stay as they are. */
#pragma once

#include "base/json.h"
#include "pins/lock.h"
#include "pins/toolchain.h"

typedef struct {
    GPtrArray *wanted;  /* of Requirement */
    GPtrArray *folders; /* of the checkouts that it names, until they are fetched */
    json_t *places;     /* {name: its checkout's folder} */
    json_t *unfetched;  /* {name: why it could not be fetched or built} */
} Fleet;

/* `source` is a channel or a requirements file. Of one that names a whole stack, it takes the packages that
 * have "skill" in their names. It fetches no package. */
Fleet *fleet_read(const char *source, const Toolchain *tools, GError **error);
void fleet_free(Fleet *fleet);

/* A new lock with those of the skills that can be installed. `taken` gains {name: folder or null} for each of
 * them, and `rejected` {name: why} for the others. The first call takes the newest releases, and later ones
 * the same, so that both sides of a comparison have one fleet. */
Lock *fleet_add(Fleet *fleet, const Lock *lock, const Toolchain *tools, json_t *taken, json_t *rejected,
                GError **error);
