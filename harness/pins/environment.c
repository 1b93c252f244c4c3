#include "pins/environment.h"

#include "base/embedded.h"
#include "base/version.h"
#include "pins/cache.h"
#include "pins/text.h"
#include "pins/wheel.h"

#include <string.h>

/* Written last: a folder without it is what a killed run left. */
#define RECEIPT "installed.json"

void environment_free(Environment *environment)
{
    if (!environment)
        return;
    g_free(environment->folder);
    g_free(environment->python);
    g_free(environment->python_version);
    g_free(environment->site_packages);
    g_free(environment->uv);
    json_decref(environment->pins);
    g_free(environment);
}

bool environment_holds(const Environment *environment, const char *package)
{
    g_autofree char *name = package_normalise(package);
    return json_object_get(environment->pins, name);
}

static Environment *locate(const Lock *lock, const Toolchain *tools)
{
    g_autofree char *digest = lock_digest(lock);
    g_autofree char *key = g_strjoin("\n", digest, tools->python, tools->python_version, tools->uv, NULL);

    Environment *environment = g_new0(Environment, 1);
    environment->folder = cache_slot("environments", key);
    environment->python = g_build_filename(environment->folder, "bin/python", NULL);
    environment->python_version = g_strdup(tools->python_version);
    environment->site_packages =
        g_strdup_printf("%s/lib/python%s/site-packages", environment->folder, tools->python_series);
    environment->uv = g_strdup(tools->uv);
    return environment;
}

/* The lock with each git pin as its wheel, which also gives those pins their versions. */
static char *installable_text(Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        Requirement *entry = lock->entries->pdata[i];
        g_autofree char *line = wheel_requirement(entry, tools, error);
        if (!line)
            return NULL;
        g_autofree char *hashes = text_replace("(\\S+)", entry->url ? "" : entry->hashes ?: "", "--hash=\\1");
        g_string_append_printf(text, "%s %s\n", line, hashes);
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

static bool install(const Environment *environment, Lock *lock, const Toolchain *tools, GError **error)
{
    g_autofree char *text = installable_text(lock, tools, error);
    g_autoptr(Scratch) scratch = text ? scratch_new(error) : NULL;
    if (!scratch || !toolchain_install_uv(tools, error))
        return false;
    toolchain_say(tools, "Installing %s for Python %s", lock->path, tools->python_version);
    if (!tree_remove(environment->folder))
        return fail_trouble(error, "cannot remove the unfinished environment %s", environment->folder);
    const char *make[] = {"venv", "-q", "--no-project", "--python", tools->python, environment->folder, NULL};
    const char *sync[] = {"pip", "sync", "-q", "--python", environment->python, "requirements.txt", NULL};
    g_auto(ProcessOutput) output = {0};
    return scratch_write(scratch, "requirements.txt", text, error) &&
           toolchain_uv_must(tools, "make a Python environment", scratch, make, error) &&
           toolchain_uv(tools, scratch, sync, &output, error) &&
           (output.code == 0 || fail_install(lock, output.err, error));
}

/* {NAME: VERSION} */
static json_t *installed_versions(const Environment *environment)
{
    json_t *versions = json_object();
    g_autoptr(GDir) entries = g_dir_open(environment->site_packages, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_auto(GStrv) parts = text_match("^(.+)-([^-]+)\\.dist-info$", entry);
        if (parts) {
            g_autofree char *name = package_normalise(parts[1]);
            json_object_set_new(versions, name, json_text(parts[2]));
        }
    }
    return versions;
}

/* Markers are uv's to evaluate: an entry that has one may be missing, but nothing may be extra. */
static json_t *compare_with_lock(const Environment *environment, const Lock *lock, GError **error)
{
    json_auto_t *installed = installed_versions(environment);
    json_auto_t *pins = json_object();
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        const char *version = json_string_value(json_object_get(installed, entry->name));
        if (version && version_compare(version, entry->version) == 0) {
            json_object_set_new(pins, entry->name,
                                json_pack("{ss, ss?}", "version", version, "commit", entry->revision));
            json_object_del(installed, entry->name);
        } else if (!entry->marker) {
            fail_trouble(error, "%s: %s %s is locked, but %s was installed", entry->origin ?: lock->path,
                         entry->name, entry->version, version ?: "none");
            return NULL;
        }
    }
    if (json_object_size(installed) == 0)
        return json_incref(pins);
    g_autofree char *extra = json_line(installed);
    fail_trouble(error, "%s: the environment holds what the lock does not: %s", lock->path, extra);
    return NULL;
}

/* uv installs an inconsistent set without complaint. Only an override excuses a broken requirement. */
static bool check_requirements(const Environment *environment, const Lock *lock, const Toolchain *tools,
                               GError **error)
{
    g_auto(ProcessOutput) output = {0};
    const char *check[] = {"pip", "check", "--python", environment->python, NULL};
    if (!toolchain_uv(tools, environment->folder, check, &output, error))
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

static bool add_bytecode(const Environment *environment, GError **error)
{
    g_autofree char *store = cache_path("bytecode");
    const char *script = embedded_text("harness/pins/assets/bytecode.py");
    const char *argv[] = {environment->python,        "-I",  "-S", "-c", script,
                          environment->site_packages, store, NULL};
    return toolchain_run("compile the environment", environment->folder, argv, error);
}

static bool build(Environment *environment, const Lock *original, const Toolchain *tools, GError **error)
{
    cache_expire("environments");
    cache_expire("wheels");
    cache_expire("bases");
    g_autoptr(Lock) lock = lock_copy(original);
    return install(environment, lock, tools, error) &&
           (environment->pins = compare_with_lock(environment, lock, error)) &&
           check_requirements(environment, lock, tools, error) && add_bytecode(environment, error);
}

Environment *environment_prepare(const Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(Environment) environment = locate(lock, tools);
    g_autofree char *receipt = g_build_filename(environment->folder, RECEIPT, NULL);
    g_auto(CacheGuard) guard = cache_guard(environment->folder, error);
    if (guard < 0)
        return NULL;
    cache_touch(environment->folder);
    environment->pins = json_load_file(receipt, 0, NULL);
    bool ready = environment->pins ? toolchain_install_uv(tools, error)
                                   : build(environment, lock, tools, error) &&
                                         json_write_file(receipt, environment->pins, error);
    return ready ? g_steal_pointer(&environment) : NULL;
}
