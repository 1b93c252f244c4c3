#include "pins/install.h"

#include "base/version.h"
#include "pins/text.h"
#include "pins/uv.h"
#include "pins/wheel.h"

#include <string.h>

/* The lock, with each thing that is built here as its wheel. */
static char *installable_text(Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH_OF (Requirement, entry, lock->entries) {
        g_autofree char *built = entry->url ? NULL : wheel_of_release(entry, false, tools, NULL);
        g_autofree char *line = built ? NULL : wheel_requirement(entry, tools, error);
        if (!built && !line)
            return NULL;
        g_autofree char *hashes = text_replace("(\\S+)", built ? "" : entry->hashes ?: "", "--hash=\\1");
        g_string_append_printf(text, "%s %s\n", built ?: line, hashes);
    }
    return g_strdup(text->str);
}

/* The entry that uv's message names first. */
static const Requirement *entry_named_in(const Lock *lock, const char *message)
{
    g_auto(GStrv) named =
        text_match("([a-z0-9-]+)(?:\\{[^}]*\\})?(?:==([^`\\s,]+)| was not found| @ )", message);
    for (unsigned i = 0; named && i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        if (g_str_equal(entry->name, named[1]) && version_compare(entry->version, named[2]) == 0)
            return entry;
    }
    return named ? lock_find(lock, named[1]) : NULL;
}

static bool fail_install(const Lock *lock, const char *message, GError **error)
{
    const Requirement *entry = entry_named_in(lock, message);
    g_autofree char *tail = text_tail(message);
    if (!entry)
        return fail_trouble(error, "%s: cannot install:\n%s", lock->path, tail);
    const char *place = entry->origin ?: lock->path;
    if (strstr(message, "Hash mismatch"))
        return fail_input(error, "%s: wrong hash: the file of %s %s matches none in the lock:\n%s", place,
                          entry->name, entry->version, tail);
    if (strstr(message, "there is no version of") || strstr(message, "not found in the package registry"))
        return fail_input(error, "%s: the package index has no %s %s", place, entry->name, entry->version);
    return fail_trouble(error, "%s: cannot install %s %s:\n%s", place, entry->name, entry->version, tail);
}

static bool try_syncing(const Environment *environment, Lock *lock, const char *option,
                        const Toolchain *tools, ProcessOutput *output, GError **error)
{
    g_autofree char *text = installable_text(lock, tools, error);
    g_autoptr(Scratch) scratch = text ? scratch_new(error) : NULL;
    if (!scratch || !scratch_write(scratch, "requirements.txt", text, error))
        return false;
    if (!tree_remove(environment->folder))
        return fail_trouble(error, "cannot remove the environment %s", environment->folder);
    const char *make[] = {"venv", "-q", "--no-project", "--python", tools->python, environment->folder, NULL};
    const char *sync[] = {
        "pip", "sync", "-q", "--no-build", "--python", environment->python, "requirements.txt", option, NULL};
    g_auto(ProcessOutput) made = {0};
    return uv_trusted(tools, scratch, make, &made, error) &&
           toolchain_succeeded(&made, "make a Python environment", error) &&
           uv_trusted(tools, scratch, sync, output, error);
}

/* uv may build nothing here, since it can write the shared cache. What it finds no wheel of is built apart.
 */
static bool sync_with(const Environment *environment, Lock *lock, bool afresh, const Toolchain *tools,
                      GError **error)
{
    g_auto(ProcessOutput) from_cache = {0};
    if (!afresh && try_syncing(environment, lock, "--offline", tools, &from_cache, NULL) &&
        from_cache.code == 0)
        return true;
    for (g_autoptr(GHashTable) built = g_hash_table_new(NULL, NULL);;) {
        g_auto(ProcessOutput) output = {0};
        if (!try_syncing(environment, lock, afresh ? "--no-cache" : NULL, tools, &output, error))
            return false;
        if (output.code == 0)
            return true;
        const Requirement *entry =
            strstr(output.err, "has no usable wheels") ? entry_named_in(lock, output.err) : NULL;
        if (!entry || !g_hash_table_add(built, (void *)entry))
            return fail_install(lock, output.err, error);
        g_autoptr(GError) failure = NULL;
        g_autofree char *line = wheel_of_release(entry, true, tools, &failure);
        if (!line)
            return fail_install(lock, failure->message, error);
    }
}

void install_forget_downloads(const char *names, const Toolchain *tools)
{
    g_autofree char *line = g_strconcat("cache clean -- ", names, NULL);
    g_auto(GStrv) clean = g_strsplit(line, " ", -1);
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_auto(ProcessOutput) output = {0};
    if (scratch)
        uv_trusted(tools, scratch, (const char *const *)clean, &output, NULL);
}

bool install_lock(const Environment *environment, Lock *lock, bool afresh, const Toolchain *tools,
                  GError **error)
{
    g_autofree char *built = installable_text(lock, tools, error);
    if (!built || !toolchain_install_uv(tools, error))
        return false;
    toolchain_say(tools, "Installing %s for Python %s", lock->path, tools->python_version);
    return sync_with(environment, lock, afresh, tools, error);
}

bool install_check(const Environment *environment, const Lock *lock, const Toolchain *tools, GError **error)
{
    g_auto(ProcessOutput) output = {0};
    const char *check[] = {"pip", "check", "--python", environment->python, NULL};
    /* uv starts that Python, and with it whatever a package has hooked into its start. */
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch || !uv_confined(tools, scratch, environment->folder, check, &output, error))
        return false;
    if (output.code != 0 && !strstr(output.err, "The package `"))
        return fail_install(lock, output.err, error);
    g_autoptr(GString) broken = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(output.err, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = text_match("^The package `([^`]+)`(?: requires `([a-z0-9-]+))?", *line);
        if (!parts || lock_override_of(lock, parts[2]))
            continue;
        const Requirement *entry = lock_find(lock, parts[2]) ?: lock_find(lock, parts[1]);
        g_string_append_printf(broken, "\n    %s: %s", entry && entry->origin ? entry->origin : lock->path,
                               *line);
    }
    return broken->len == 0 ||
           fail_trouble(
               error,
               "%s has broken requirements; `ovos-conform lock` resolves them, and --override lifts one:%s",
               lock->path, broken->str);
}
