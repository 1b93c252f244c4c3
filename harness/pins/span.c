#include "pins/span.h"

#include "base/version.h"
#include "pins/cache.h"
#include "pins/history.h"
#include "pins/origin.h"
#include "pins/pin.h"
#include "pins/relock.h"
#include "pins/remote.h"
#include "pins/text.h"
#include "pins/uv.h"
#include "pins/wheel.h"

#include <string.h>

/* uv has no command that lists releases. pip has, and knows which index the user has set. */
#define PIP "pip==25.2"

static GStrv releases_newest_first(const char *name, const Toolchain *tools, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_auto(ProcessOutput) output = {0};
    const char *list[] = {"tool", "run", "--no-build", "-q",       "--python", tools->python, "--from",
                          PIP,    "pip", "index",      "versions", "--pre",    name,          NULL};
    if (!scratch || !uv_trusted(tools, scratch, list, &output, error))
        return NULL;
    g_autofree char *versions = text_capture("Available versions: (.*)", output.out);
    if (versions)
        return g_strsplit(versions, ", ", -1);
    g_autofree char *tail = text_tail(output.err);
    if (strstr(output.err, "No matching distribution") && !strstr(output.err, "Retrying"))
        fail_input(error, "unknown package: the package index has no %s", name);
    else
        fail_trouble(error, "cannot list the releases of %s:\n%s", name, tail);
    return NULL;
}

static int place_of(GStrv releases, const char *name, const char *version, GError **error)
{
    for (int i = 0; releases[i]; i++)
        if (version_compare(releases[i], version) == 0)
            return i;
    fail_input(error, "%s has no release %s", name, version);
    return -1;
}

static GPtrArray *release_points(char *name, const char *from, const char *to, const Toolchain *tools,
                                 GError **error)
{
    if (version_compare(from, to) >= 0) {
        fail_input(error, "%s is not older than %s; name the older release first", from, to);
        return NULL;
    }
    g_auto(GStrv) releases = releases_newest_first(name, tools, error);
    int first = releases ? place_of(releases, name, from, error) : -1;
    int last = first < 0 ? -1 : place_of(releases, name, to, error);
    if (last < 0)
        return NULL;
    GPtrArray *points = requirements_new();
    for (int i = first; i >= last; i--) {
        g_autofree char *exactly = g_strconcat("==", releases[i], NULL);
        g_ptr_array_add(points, requirement_copy(&(Requirement){
                                    .name = name, .specifiers = exactly, .version = releases[i]}));
    }
    return points;
}

static GPtrArray *commit_points(const Pin *pin, const char *from, const char *to, const Toolchain *tools,
                                GError **error)
{
    const Requirement *source = pin->wanted;
    g_autofree char *first = remote_resolve(source, from, tools, error);
    g_autofree char *last = first ? remote_resolve(source, to, tools, error) : NULL;
    g_autoptr(GPtrArray) commits = last ? history_between(first, last, error) : NULL;
    if (!commits)
        return NULL;
    g_autofree char *name =
        source->name ? g_strdup(source->name) : wheel_project_name(last, pin->text, tools, error);
    if (!name)
        return NULL;
    g_ptr_array_insert(commits, 0, g_steal_pointer(&first));
    GPtrArray *points = requirements_new();
    for (unsigned i = 0; i < commits->len; i++) {
        Requirement point = {
            .name = name, .url = source->url, .login = source->login, .revision = commits->pdata[i]};
        g_ptr_array_add(points, requirement_copy(&point));
    }
    return points;
}

/* A short commit id may be all digits. */
static bool is_release(const char *text)
{
    return g_ascii_isdigit(*text) && strchr(text, '.') && version_valid(text);
}

GPtrArray *span_points(const Lock *lock, const char *package, const char *from, const char *to,
                       const Toolchain *tools, GError **error)
{
    /* A clone that lies in the current folder under the package's name does not hide its releases. */
    if (is_release(from) && is_release(to) &&
        g_regex_match_simple("^\\w[\\w.-]*$", package, G_REGEX_RAW, 0)) {
        g_autofree char *name = package_normalise(package);
        return release_points(name, from, to, tools, error);
    }
    g_autoptr(Pin) pin = pin_parse(package, error);
    if (!pin || (!pin->wanted->url && !(pin->wanted->url = origin_of(lock, pin->wanted->name, tools, error))))
        return NULL;
    return commit_points(pin, from, to, tools, error);
}

/* uv tells when a release was uploaded if it is asked for it as of an earlier day. */
static char *upload_day(const char *release, const Toolchain *tools)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_auto(ProcessOutput) output = {0};
    const char *ask[] = {"pip",    "compile", "-q", "--python", tools->python, "--exclude-newer=2000-01-01",
                         "wanted", NULL};
    if (!scratch || !scratch_write(scratch, "wanted", release, NULL) ||
        !uv_confined(tools, scratch, NULL, ask, &output, NULL))
        return NULL;
    return text_capture("published at (\\d{4}-\\d\\d-\\d\\d)", output.err);
}

Lock *span_lock_of_the_day(Lock *lock, const Requirement *point, const Toolchain *tools)
{
    const Requirement *locked = lock_find(lock, point->name);
    if (point->url || !locked || version_compare(point->version, locked->version) >= 0)
        return NULL;
    g_autofree char *release = g_strconcat(point->name, point->specifiers, NULL);
    g_autofree char *day = upload_day(release, tools);
    g_autoptr(GError) error = NULL;
    Lock *then =
        day ? relock(lock, &(Relock){.as_of = day, .pins = (const char *[]){release, NULL}}, tools, &error)
            : NULL;
    if (error)
        toolchain_say(tools, "Keeping the lock, as there is no stack as of %s: %s", day, error->message);
    if (then)
        toolchain_say(tools, "The rest of the stack is as of %s, the day of %s; --pins chooses another", day,
                      release);
    return then;
}

char *span_describe(const Requirement *point)
{
    if (!point->url)
        return g_strdup_printf("%s %s", point->name, point->version);
    g_autofree char *subject = history_subject(point->revision);
    g_autofree char *printable = text_replace("[\\x00-\\x1f\\x7f]", subject, " ");
    return g_strdup_printf("%s %s (%s)", point->name, point->revision, printable);
}
