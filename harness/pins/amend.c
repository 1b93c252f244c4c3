#include "pins/amend.h"

#include "pins/channel.h"
#include "pins/moves.h"
#include "pins/pin.h"
#include "pins/resolve.h"
#include "pins/wheel.h"

#include <string.h>

GPtrArray *lock_wants(const Lock *lock, GPtrArray *changes)
{
    GPtrArray *wanted = requirements_new();
    for (unsigned i = 0; i < changes->len; i++) {
        Requirement *change = requirement_copy(changes->pdata[i]);
        const Requirement *locked = lock_find(lock, change->name);
        if (locked && !change->extras)
            change->extras = g_strdup(locked->extras);
        g_ptr_array_add(wanted, change);
    }
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        Requirement unpinned = {.name = entry->name, .extras = entry->extras, .marker = entry->marker};
        if ((entry->url || !entry->via) && !requirements_find(changes, entry->name))
            g_ptr_array_add(wanted, requirement_copy(entry->url ? entry : &unpinned));
    }
    return wanted;
}

static bool any_downgrade(const Lock *before, const Lock *after)
{
    for (unsigned i = 0; i < after->entries->len; i++)
        if (moves_downgraded(before, after, ((Requirement *)after->entries->pdata[i])->name))
            return true;
    return false;
}

/* Constraints that keep every other release from going down. */
static char *floors_of(const Lock *lock, GPtrArray *changes)
{
    GString *floors = g_string_new(NULL);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        if (!entry->url && !requirements_find(changes, entry->name) && !lock_override_of(lock, entry->name))
            g_string_append_printf(floors, "%s>=%s%s%s\n", entry->name, entry->version,
                                   entry->marker ? " ; " : "", entry->marker ?: "");
    }
    return g_string_free(floors, FALSE);
}

static bool learn_versions(Lock *lock, const Toolchain *tools, GError **error)
{
    for (unsigned i = 0; i < lock->entries->len; i++) {
        g_autofree char *line = wheel_requirement(lock->entries->pdata[i], tools, error);
        if (!line)
            return false;
    }
    return true;
}

static Lock *apply(Lock *lock, GPtrArray *changes, const Toolchain *tools, GError **error)
{
    if (!learn_versions(lock, tools, error))
        return NULL;
    g_autoptr(GPtrArray) wanted = lock_wants(lock, changes);
    g_autoptr(GPtrArray) refreshed = g_ptr_array_new();
    for (unsigned i = 0; i < changes->len; i++) {
        Requirement *change = changes->pdata[i];
        if (!change->url && !change->version)
            g_ptr_array_add(refreshed, change->name);
    }
    /* Left alone, uv gets round a cap by going back to a release from before the cap. So nothing else may go
     * down, unless the changes themselves call for something older. */
    g_autofree char *floors = floors_of(lock, changes);
    bool finals = lock->channel && !channel_takes_prereleases(lock->channel, NULL);
    Resolution resolution = {
        .lock = lock, .wanted = wanted, .constraints = floors, .refreshed = refreshed, .finals = finals};
    g_autoptr(GError) blocked = NULL;
    Lock *resolved = resolve(&resolution, tools, &blocked);
    if (resolved)
        return resolved;
    if (changes->len > 0 && resolve_found_conflict(blocked)) {
        g_autoptr(Lock) alone =
            resolve(&(Resolution){.lock = lock, .wanted = changes, .finals = finals}, tools, error);
        if (!alone)
            return NULL;
        resolution.constraints = NULL;
        if (any_downgrade(lock, alone))
            return resolve(&resolution, tools, error);
    }
    g_propagate_error(error, g_steal_pointer(&blocked));
    return NULL;
}

Lock *lock_apply(Lock *lock, GPtrArray *changes, const Toolchain *tools, GError **error)
{
    Lock *changed = apply(lock, changes, tools, error);
    for (unsigned i = 0; changed && i < changes->len; i++) {
        g_autofree char *earlier = changed->path;
        const char *name = ((Requirement *)changes->pdata[i])->name;
        changed->path = strstr(earlier, name) ? g_strdup(earlier) : g_strconcat(earlier, " + ", name, NULL);
    }
    return changed;
}

Lock *lock_with_overrides(const Lock *lock, const char *const *overrides, GError **error)
{
    g_autoptr(Lock) copy = lock_copy(lock);
    for (; overrides && *overrides; overrides++)
        if (!lock_add_override(copy, *overrides, error)) {
            g_prefix_error(error, "--override: ");
            return NULL;
        }
    return g_steal_pointer(&copy);
}

Lock *lock_amend(const Lock *lock, const char *const *pins, const char *const *overrides,
                 const Toolchain *tools, GError **error)
{
    if (!(pins && *pins) && !(overrides && *overrides))
        return lock_copy(lock);
    g_autoptr(Lock) before = lock_with_overrides(lock, overrides, error);
    g_autoptr(GPtrArray) parsed = before ? pins_parse(pins, error) : NULL;
    g_autoptr(GPtrArray) changes =
        parsed && pins_fetch(parsed, before, tools, error) ? pins_combine(parsed, NULL, error) : NULL;
    Lock *after = changes ? lock_apply(before, changes, tools, error) : NULL;
    g_auto(GStrv) moves = after ? moves_describe(before, after, changes) : NULL;
    for (char **move = moves; move && *move; move++)
        toolchain_say(tools, "%s", *move);
    return after;
}

char *lock_package_of(const Lock *lock, const char *pin, const Toolchain *tools, GError **error)
{
    g_autoptr(Pin) parsed = pin_parse(pin, error);
    if (!parsed || (!parsed->wanted->name && !pin_fetch(parsed, lock, tools, error)))
        return NULL;
    return g_strdup(parsed->wanted->name);
}
