#include "pins/relock.h"

#include "base/each.h"
#include "base/version.h"
#include "pins/amend.h"
#include "pins/channel.h"
#include "pins/history.h"
#include "pins/origin.h"
#include "pins/package_list.h"
#include "pins/pin.h"
#include "pins/remote.h"
#include "pins/resolve.h"

#include <string.h>

/* Old releases that need a cap which neither they nor their channel declare. */
static const struct {
    const char *package, *versions, *cap, *reason;
} undeclared_caps[] = {
    {"ovos-plugin-manager", "<2.2.0a1", "setuptools<81", "imports pkg_resources"},
    {"ovos-audio", "<1.2.0a1", "ovos-utils<0.8.5", "imports ovos_utils.signal"},
};

static GDateTime *parse_moment(const char *text, GError **error)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *midnight = g_strconcat(text, "T00:00:00", NULL);
    g_autoptr(GDateTime) day =
        strlen(text) == strlen("YYYY-MM-DD") ? g_date_time_new_from_iso8601(midnight, utc) : NULL;
    GDateTime *moment = day ? g_date_time_add_days(day, 1) : g_date_time_new_from_iso8601(text, utc);
    if (!moment)
        fail_input(error, "--as-of %s: write the date as YYYY-MM-DD", text);
    return moment;
}

static bool names(GPtrArray *pins, const char *name)
{
    for (unsigned i = 0; i < pins->len; i++)
        if (g_strcmp0(((Pin *)pins->pdata[i])->wanted->name, name) == 0)
            return true;
    return false;
}

/* A pin for each git entry that has a ref to follow and that no pin replaces. */
static void follow_refs(GPtrArray *pins, const Lock *lock)
{
    for (unsigned i = 0; i < lock->entries->len; i++) {
        Requirement followed = *(Requirement *)lock->entries->pdata[i];
        followed.revision = followed.ref;
        if (followed.ref && !strchr(followed.ref, ' ') && !names(pins, followed.name))
            g_ptr_array_add(pins, pin_of_requirement(&followed));
    }
}

/* The pin of a package's trunk. A repository that is unknown or missing is bad input. */
static Pin *trunk_of(const Lock *lock, const Requirement *entry, const Toolchain *tools, GError **error)
{
    g_autofree char *url = origin_of(lock, entry->name, tools, error), *branch = NULL;
    Requirement trunk = {.name = entry->name, .url = url, .login = entry->login};
    g_autofree char *commit = url ? remote_trunk(&trunk, &branch, tools, error) : NULL;
    trunk.revision = branch;
    return commit ? pin_of_requirement(&trunk) : NULL;
}

static bool follow_trunks(GPtrArray *pins, const Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(GError) failure = NULL;
    unsigned given = pins->len;
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        if (!origin_is_ovos(entry->name) || names(pins, entry->name))
            continue;
        g_clear_error(&failure);
        Pin *pin = trunk_of(lock, entry, tools, &failure);
        if (pin)
            g_ptr_array_add(pins, pin);
        else if (failure->code == EXIT_BAD_INPUT)
            toolchain_say(tools, "%s stays as it is locked: %s", entry->name, failure->message);
        else
            return fail_trouble(error, "%s", failure->message);
    }
    return pins->len > given || !failure ||
           fail_input(error, "--dev found no package's repository: %s", failure->message);
}

static bool rewind_pins(GPtrArray *pins, GDateTime *moment, GError **error)
{
    for (unsigned i = 0; moment && i < pins->len; i++) {
        Pin *pin = pins->pdata[i];
        if (pin->kind != PIN_GIT)
            continue;
        g_autofree char *tip = pin->wanted->revision;
        if (!(pin->wanted->revision = history_as_of(tip, g_date_time_to_unix(moment), error))) {
            g_prefix_error(error, "%s: ", pin->text);
            return false;
        }
    }
    return true;
}

/* The file's git lines and folders join `pins`; its releases are given. */
static GPtrArray *import(GPtrArray *pins, PackageList *list, const char *path, const Toolchain *tools,
                         GError **error)
{
    if (!package_list_read(list, path, tools, error))
        return NULL;
    EACH_OF (const char, folder, list->folders) {
        Pin *pin = pin_parse(folder, error);
        if (!pin)
            return NULL;
        g_ptr_array_add(pins, pin);
    }
    GPtrArray *releases = requirements_new();
    EACH_OF (const Requirement, line, list->wanted) {
        if (line->url)
            g_ptr_array_add(pins, pin_of_requirement(line));
        else if (!g_str_equal(line->name, "pkg-resources")) /* Debian's pip lists it; it is no package */
            g_ptr_array_add(releases, requirement_copy(line));
    }
    return releases;
}

/* A channel ships only part of what a lock may want, and hundreds of packages that no suite needs. */
static GPtrArray *shipped_by(GPtrArray *constraints, const Lock *lock)
{
    GPtrArray *wanted = requirements_new();
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        bool shipped = requirements_find(constraints, entry->name) || origin_is_essential(entry->name);
        if (shipped && !entry->via && !requirements_find(wanted, entry->name))
            g_ptr_array_add(wanted, requirement_copy(&(Requirement){.name = entry->name}));
    }
    return wanted;
}

/* A package that is pinned on purpose is free of the channel. */
static char *constraints_text(GPtrArray *constraints, GPtrArray *changes)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; constraints && i < constraints->len; i++) {
        const Requirement *line = constraints->pdata[i];
        if (line->specifiers && !requirements_find(changes, line->name))
            g_string_append_printf(text, "%s%s%s%s\n", line->name, line->specifiers,
                                   line->marker ? " ; " : "", line->marker ?: "");
    }
    return g_string_free(text, FALSE);
}

static Lock *resolve_with_caps(const Resolution *resolution, const Toolchain *tools, GError **error)
{
    g_autoptr(Lock) lock = resolve(resolution, tools, error);
    unsigned uncapped = resolution->wanted->len;
    for (size_t i = 0; lock && i < G_N_ELEMENTS(undeclared_caps); i++) {
        const Requirement *entry = lock_find(lock, undeclared_caps[i].package);
        bool affected = false;
        if (entry && version_satisfies(entry->version, undeclared_caps[i].versions, &affected) && affected) {
            toolchain_say(tools, "Adding %s: %s %s %s", undeclared_caps[i].cap, entry->name, entry->version,
                          undeclared_caps[i].reason);
            g_ptr_array_add(resolution->wanted, requirement_parse(undeclared_caps[i].cap, NULL));
        }
    }
    if (resolution->wanted->len == uncapped)
        return g_steal_pointer(&lock);
    Lock *capped = resolve(resolution, tools, NULL);
    if (!capped)
        toolchain_say(tools, "The other pins do not allow that, so this stack may not start");
    return capped ?: g_steal_pointer(&lock);
}

/* The changes take the place of what is wanted under the same names, and keep its extras. */
static void apply_changes(GPtrArray *wanted, GPtrArray *changes)
{
    for (unsigned i = 0; i < changes->len; i++) {
        Requirement *change = requirement_copy(changes->pdata[i]);
        for (Requirement *old; (old = requirements_find(wanted, change->name));
             g_ptr_array_remove(wanted, old))
            change->extras = change->extras ?: g_strdup(old->extras);
        g_ptr_array_add(wanted, change);
    }
}

static Lock *resolve_afresh(const Lock *lock, const Relock *request, GPtrArray *wanted,
                            GPtrArray *constraints, const PackageList *list, GPtrArray *changes,
                            GDateTime *moment, const Toolchain *tools, GError **error)
{
    g_autoptr(Lock) frame = lock_copy(lock);
    if (request->from || request->channel) {
        g_free(frame->channel);
        frame->channel = request->channel ? channel_label(request->channel) : NULL;
    }
    apply_changes(wanted, changes);
    g_autofree char *of_channel = constraints_text(constraints, changes),
                    *of_list = constraints_text(list->constraints, changes);
    g_autofree char *limits = g_strconcat(of_channel, of_list, NULL);
    g_autofree char *as_of = moment ? g_date_time_format_iso8601(moment) : NULL;
    Resolution resolution = {.lock = frame,
                             .wanted = wanted,
                             .constraints = limits,
                             .as_of = as_of,
                             .newest = true,
                             .finals = constraints && !channel_takes_prereleases(frame->channel, constraints),
                             .guessed = list->guessed,
                             .lenient = !request->from && (constraints || moment)};
    toolchain_say(tools, "Resolving");
    return request->from ? resolve(&resolution, tools, error) : resolve_with_caps(&resolution, tools, error);
}

static GPtrArray *gather_changes(GPtrArray *pins, const Lock *lock, const Relock *request, GDateTime *moment,
                                 const Toolchain *tools, GError **error)
{
    if (!pins_fetch(pins, lock, tools, error) || (request->dev && !follow_trunks(pins, lock, tools, error)))
        return NULL;
    if ((request->update || moment) && !request->from && !request->channel)
        follow_refs(pins, lock);
    if (!pins_fetch(pins, lock, tools, error) || !rewind_pins(pins, moment, error))
        return NULL;
    return pins_combine(pins, NULL, error);
}

Lock *relock(Lock *lock, const Relock *request, const Toolchain *tools, GError **error)
{
    bool afresh = request->update || request->from || request->channel || request->as_of;
    const char *channel = request->channel ?: afresh && !request->from ? lock->channel : NULL;
    g_autoptr(GDateTime) moment = NULL;
    g_autoptr(GPtrArray) constraints = NULL;
    g_autoptr(GPtrArray) wanted = NULL;
    g_autoptr(GPtrArray) changes = NULL;
    g_auto(PackageList) list = {0};
    g_autoptr(GPtrArray) pins = pins_parse(request->pins, error);
    if (!pins || !toolchain_admit(tools, "locking", error) ||
        (request->as_of && !(moment = parse_moment(request->as_of, error))) ||
        (channel && !(constraints = channel_read(channel, error))) ||
        (request->from && !(wanted = import(pins, &list, request->from, tools, error))) ||
        !(changes = gather_changes(pins, lock, request, moment, tools, error)))
        return NULL;
    if (!afresh)
        return lock_apply(lock, changes, tools, error);
    if (!wanted)
        wanted = request->channel ? shipped_by(constraints, lock) : lock_wants(lock, changes);
    return resolve_afresh(lock, request, wanted, constraints, &list, changes, moment, tools, error);
}
