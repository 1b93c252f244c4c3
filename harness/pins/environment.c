#include "pins/environment.h"

#include "base/version.h"
#include "pins/cache.h"
#include "pins/install.h"
#include "pins/resolve.h"
#include "pins/text.h"
#include "pins/wheel.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define RECEIPT "installed.json"
#define SEAL "seal.json" /* which comes last: a folder without it is what a killed run left */
#define LARGEST_NOTE ((size_t)4 << 20)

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
    json_decref(environment->contents);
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

/* `damaged` receives the names of the packages whose files differ from their records. */
static bool install(const Environment *environment, Lock *lock, bool afresh, const Toolchain *tools,
                    char **damaged, GError **error)
{
    g_autofree char *receipt = g_build_filename(environment->folder, RECEIPT, NULL);
    json_auto_t *pins = install_lock(environment, lock, afresh, tools, error)
                            ? compare_with_lock(environment, lock, error)
                            : NULL;
    return pins && json_write_file(receipt, pins, error) &&
           toolchain_script(tools, "check the environment", "seal.py", "draft", environment->folder, damaged,
                            error);
}

static bool build(const Environment *environment, const Lock *original, const Toolchain *tools,
                  GError **error)
{
    for (const char *const *folder =
             (const char *const[]){"environments", WHEELS_FOLDER, "bases", RESOLUTIONS_FOLDER, NULL};
         *folder; folder++)
        cache_expire(*folder);
    g_autoptr(Lock) lock = lock_copy(original);
    g_autofree char *damaged = NULL, *store = cache_path("bytecode");
    g_autofree char *seal = g_build_filename(environment->folder, SEAL, NULL),
                    *draft = g_strconcat(seal, ".new", NULL);
    if (!install(environment, lock, false, tools, &damaged, error))
        return false;
    /* An environment's files are hard links into uv's cache, so an edit of one outlives it. */
    if (*g_strchomp(g_strdelimit(damaged, "\n", ' '))) {
        toolchain_say(tools,
                      "Downloading again, since the cached files of these differ from their records: %s",
                      damaged);
        install_forget_downloads(damaged, tools);
        if (!install(environment, lock, true, tools, NULL, error))
            return false;
    }
    return install_check(environment, lock, tools, error) &&
           toolchain_script(tools, "compile the environment", "bytecode.py", environment->folder, store, NULL,
                            error) &&
           (rename(draft, seal) == 0 ||
            fail_trouble(error, "cannot seal %s: %s", environment->folder, g_strerror(errno)));
}

static bool is_intact(const Environment *environment, const Toolchain *tools)
{
    g_autofree char *faults = NULL;
    bool checked = toolchain_script(tools, "check", "seal.py", "check", environment->folder, &faults, NULL);
    if (!checked || *faults)
        toolchain_say(tools, "The cached environment is built again, since %.*s",
                      checked ? (int)strcspn(faults, "\n") : -1, checked ? faults : "it cannot be read");
    return checked && !*faults;
}

Environment *environment_prepare(const Lock *lock, const Toolchain *tools, GError **error)
{
    g_autoptr(Environment) environment = locate(lock, tools);
    g_autofree char *receipt = g_build_filename(environment->folder, RECEIPT, NULL);
    g_autofree char *seal = g_build_filename(environment->folder, SEAL, NULL);
    g_autofree char *contents = g_build_filename(environment->folder, "contents.json", NULL);
    g_auto(CacheGuard) guard = cache_guard(environment->folder, error);
    if (guard < 0)
        return NULL;
    cache_touch(environment->folder);
    bool ready = g_file_test(seal, G_FILE_TEST_EXISTS) && is_intact(environment, tools)
                     ? toolchain_install_uv(tools, error)
                     : build(environment, lock, tools, error);
    ready = ready && (environment->pins = json_read_file(receipt, LARGEST_NOTE, error)) &&
            (environment->contents = json_read_file(contents, LARGEST_NOTE, error));
    return ready ? g_steal_pointer(&environment) : NULL;
}
