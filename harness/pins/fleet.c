#include "pins/fleet.h"

#include "pins/amend.h"
#include "pins/channel.h"
#include "pins/environment.h"
#include "pins/origin.h"
#include "pins/package_list.h"
#include "pins/pin.h"
#include "pins/resolve.h"
#include "pins/text.h"
#include "pins/wheel.h"

#include <string.h>

void fleet_free(Fleet *fleet)
{
    g_ptr_array_unref(fleet->wanted);
    g_ptr_array_unref(fleet->folders);
    json_decref(fleet->places);
    json_decref(fleet->unfetched);
    g_free(fleet);
}

static bool is_called_skill(const char *name)
{
    return g_regex_match_simple("(^|-)skill(-|$)", name ?: "", G_REGEX_RAW, 0);
}

Fleet *fleet_read(const char *source, const Toolchain *tools, GError **error)
{
    g_auto(PackageList) list = {0};
    bool is_file = g_file_test(source, G_FILE_TEST_EXISTS) && !g_file_test(source, G_FILE_TEST_IS_DIR);
    if (is_file ? !package_list_read(&list, source, tools, error)
                : !(list.wanted = channel_read(source, error)))
        return NULL;
    bool whole_stack = !is_file || requirements_find(list.wanted, "ovos-core") ||
                       requirements_find(list.wanted, "ovos-workshop");
    Fleet *fleet = g_new(Fleet, 1);
    *fleet = (Fleet){requirements_new(), g_steal_pointer(&list.folders) ?: g_ptr_array_new(), json_object(),
                     json_object()};
    EACH_OF (const Requirement, entry, list.wanted)
        if ((!whole_stack || is_called_skill(entry->name)) &&
            (!entry->name || entry == requirements_find(list.wanted, entry->name)))
            g_ptr_array_add(fleet->wanted, requirement_copy(entry));
    if (fleet->wanted->len + fleet->folders->len)
        return fleet;
    fleet_free(fleet);
    fail_input(error, "%s names no skill", source);
    return NULL;
}

/* An index that cannot be reached says nothing about a skill. */
static bool blames_package(const GError *error)
{
    return resolve_found_conflict(error) ||
           g_regex_match_simple(
               "^(\\S+: )?unknown package or version|Failed to build|cannot build|The build backend|has no (usable )?wheels",
               error->message, G_REGEX_RAW, 0);
}

static void reject(json_t *rejected, const char *name, const GError *why, const Toolchain *tools)
{
    toolchain_say(tools, "Leaving out %s, which cannot be installed", name);
    json_object_set_new(rejected, name, json_text(why->message));
}

/* Takes the pin. Gives what it stands for, or NULL. */
static Requirement *fetch(Fleet *fleet, Pin *taken, const Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(Pin) pin = taken;
    g_autoptr(GError) failure = NULL;
    g_autofree char *built =
        pin_fetch(pin, lock, tools, &failure) ? wheel_requirement(pin->wanted, tools, &failure) : NULL;
    g_autofree char *place = g_path_get_basename(pin->text);
    if (!built && blames_package(failure))
        reject(fleet->unfetched, pin->wanted->name ?: place, failure, tools);
    else if (!built)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (pin->folder)
        json_object_set_new(fleet->places, pin->wanted->name, json_text(pin->folder));
    return built ? requirement_copy(pin->wanted) : NULL;
}

static bool fetch_all(Fleet *fleet, const Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(GPtrArray) pins = g_ptr_array_new_with_free_func((GDestroyNotify)pin_free);
    for (guint i = fleet->wanted->len; i-- > 0;) {
        const Requirement *entry = fleet->wanted->pdata[i];
        if (!entry->url || entry->version)
            continue;
        g_ptr_array_add(pins, pin_of_requirement(entry));
        g_ptr_array_remove_index(fleet->wanted, i);
    }
    for (; fleet->folders->len; g_ptr_array_remove_index(fleet->folders, 0)) {
        Pin *pin = pin_parse(fleet->folders->pdata[0], error);
        if (!pin)
            return false;
        g_ptr_array_add(pins, pin);
    }
    while (pins->len && !*error) {
        Requirement *entry = fetch(fleet, g_ptr_array_steal_index(pins, 0), lock, tools, error);
        if (entry)
            g_ptr_array_add(fleet->wanted, entry);
    }
    return !*error;
}

typedef struct {
    const Lock *start;
    const Toolchain *tools;
    bool installing;
    GPtrArray *fitting; /* borrowed, of Requirement */
    Lock *lock;         /* with those */
    json_t *rejected;
} Fitting;

static char *stack_as_it_is(const Lock *lock, GPtrArray *skills)
{
    GString *constraints = g_string_new(NULL);
    EACH_OF (const Requirement, entry, lock->entries)
        if (origin_is_ovos(entry->name) && !entry->url && !entry->marker &&
            !requirements_find(skills, entry->name) && !lock_override_of(lock, entry->name))
            g_string_append_printf(constraints, "%s==%s\n", entry->name, entry->version);
    return g_string_free(constraints, false);
}

static Lock *lock_with(const Fitting *fitting, GPtrArray *skills, GError **error)
{
    g_autoptr(GPtrArray) wanted = lock_wants(fitting->start, skills);
    g_autoptr(GPtrArray) refreshed = g_ptr_array_new();
    EACH_OF (const Requirement, skill, skills)
        if (!skill->version)
            g_ptr_array_add(refreshed, skill->name);
    g_autofree char *constraints = stack_as_it_is(fitting->start, skills);
    const char *channel = fitting->start->channel;
    g_autoptr(Lock) lock =
        resolve(&(Resolution){fitting->start, wanted, constraints, .refreshed = refreshed,
                              .finals = channel && !channel_takes_prereleases(channel, NULL)},
                fitting->tools, error);
    g_autoptr(Environment) environment =
        lock && fitting->installing ? environment_prepare(lock, fitting->tools, error) : NULL;
    return fitting->installing && !environment ? NULL : g_steal_pointer(&lock);
}

/* Takes all of them if it can. Else it tries those that the complaint names after the others, or each half.
 */
static bool fit(Fitting *fitting, GPtrArray *skills, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_copy(fitting->fitting, NULL, NULL);
    g_ptr_array_extend(all, skills, NULL, NULL);
    g_autoptr(GError) failure = NULL;
    Lock *lock = lock_with(fitting, all, &failure);
    if (lock) {
        lock_free(fitting->lock);
        fitting->lock = lock;
        g_ptr_array_extend(fitting->fitting, skills, NULL, NULL);
        return true;
    }
    if (!blames_package(failure) || !skills->len) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (skills->len == 1) {
        reject(fitting->rejected, ((Requirement *)skills->pdata[0])->name, failure, fitting->tools);
        return true;
    }
    guint named = 0;
    EACH_OF (const Requirement, skill, skills)
        named += strstr(failure->message, skill->name) != NULL;
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) second = g_ptr_array_new();
    EACH_OF (Requirement, skill, skills)
        g_ptr_array_add((named && named < skills->len ? !strstr(failure->message, skill->name)
                                                      : skill_index < skills->len / 2)
                            ? first
                            : second,
                        skill);
    return fit(fitting, first, error) && fit(fitting, second, error);
}

static void hold_at_version(Requirement *skill, const Lock *lock)
{
    if (skill->version || !lock_find(lock, skill->name))
        return;
    skill->version = g_strdup(lock_find(lock, skill->name)->version);
    g_free(skill->specifiers);
    skill->specifiers = g_strconcat("==", skill->version, NULL);
}

Lock *fleet_add(Fleet *fleet, const Lock *lock, const Toolchain *tools, json_t *taken, json_t *rejected,
                GError **error)
{
    if (!fetch_all(fleet, lock, tools, error))
        return NULL;
    json_object_update(rejected, fleet->unfetched);
    g_autoptr(GPtrArray) resolved = g_ptr_array_new();
    g_autoptr(GPtrArray) installed = g_ptr_array_new();
    Fitting fitting = {lock, tools, false, resolved, lock_copy(lock), rejected};
    bool sound = fit(&fitting, fleet->wanted, error);
    EACH_OF (Requirement, skill, resolved)
        hold_at_version(skill, fitting.lock);
    lock_free(fitting.lock);
    fitting = (Fitting){lock, tools, true, installed, lock_copy(lock), rejected};
    if (!sound || !fit(&fitting, resolved, error))
        g_clear_pointer(&fitting.lock, lock_free);
    EACH_OF (const Requirement, skill, installed)
        if (fitting.lock && lock_find(fitting.lock, skill->name))
            json_object_set(taken, skill->name, json_object_get(fleet->places, skill->name) ?: json_null());
    return fitting.lock;
}
