#include "pins/lock.h"

#include "base/embedded.h"
#include "base/files.h"
#include "pins/git_version.h"
#include "pins/store.h"
#include "pins/text.h"

#include <string.h>

#define FORMAT 1
#define MOST_ENTRIES 2000

Lock *lock_new(const char *path)
{
    Lock *lock = g_new0(Lock, 1);
    lock->path = g_strdup(path);
    lock->entries = requirements_new();
    lock->overrides = g_ptr_array_new_with_free_func(g_free);
    return lock;
}

Lock *lock_copy(const Lock *lock)
{
    Lock *copy = lock_new(lock->path);
    copy->channel = g_strdup(lock->channel);
    for (unsigned i = 0; i < lock->entries->len; i++)
        g_ptr_array_add(copy->entries, requirement_copy(lock->entries->pdata[i]));
    for (unsigned i = 0; i < lock->overrides->len; i++)
        g_ptr_array_add(copy->overrides, g_strdup(lock->overrides->pdata[i]));
    return copy;
}

void lock_free(Lock *lock)
{
    if (!lock)
        return;
    g_free(lock->path);
    g_free(lock->channel);
    g_ptr_array_unref(lock->entries);
    g_ptr_array_unref(lock->overrides);
    g_free(lock);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(Requirement *const *)a)->name, (*(Requirement *const *)b)->name);
}

Requirement *lock_find(const Lock *lock, const char *name)
{
    return requirements_find(lock->entries, name);
}

void lock_remove(Lock *lock, const char *name)
{
    for (Requirement *entry; (entry = lock_find(lock, name));)
        g_ptr_array_remove(lock->entries, entry);
}

void lock_put(Lock *lock, Requirement *entry)
{
    lock_remove(lock, entry->name);
    g_ptr_array_add(lock->entries, entry);
    g_ptr_array_sort(lock->entries, by_name);
}

static char *overridden_name(const char *override, GError **error)
{
    g_autoptr(Requirement) parsed = requirement_parse(override, error);
    if (parsed && parsed->url) {
        fail_input(error, "an override gives a package's versions, such as \"ovos-workshop>=9\"");
        return NULL;
    }
    return parsed ? g_strdup(parsed->name) : NULL;
}

const char *lock_override_of(const Lock *lock, const char *name)
{
    for (unsigned i = 0; i < lock->overrides->len; i++) {
        g_autofree char *overridden = overridden_name(lock->overrides->pdata[i], NULL);
        if (g_strcmp0(overridden, name) == 0)
            return lock->overrides->pdata[i];
    }
    return NULL;
}

bool lock_add_override(Lock *lock, const char *override, GError **error)
{
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(override), "\r\n", ' '));
    g_autofree char *name = overridden_name(line, error);
    if (!name)
        return false;
    g_ptr_array_remove(lock->overrides, (char *)lock_override_of(lock, name));
    g_ptr_array_add(lock->overrides, g_steal_pointer(&line));
    return true;
}

/* What pip has no syntax for is kept in comments: "# override: REQUIREMENT". */
static bool read_directives(Lock *lock, const char *text, GError **error)
{
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text, G_REGEX_RAW, 0);
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) parts = *g_strchug(lines[i]) == '#'
                                  ? text_match("^# (format|channel|override): (.*\\S)", lines[i])
                                  : NULL;
        if (!parts)
            continue;
        if (g_str_equal(parts[1], "format") && g_ascii_strtoll(parts[2], NULL, 10) > FORMAT)
            return fail_input(error, "%s:%d: format %s needs a newer ovos-conform", lock->path, i + 1,
                              parts[2]);
        if (g_str_equal(parts[1], "channel") && !lock->channel)
            lock->channel = g_strdup(parts[2]);
        if (g_str_equal(parts[1], "override") && !lock_add_override(lock, parts[2], error)) {
            g_prefix_error(error, "%s:%d: ", lock->path, i + 1);
            return false;
        }
    }
    return true;
}

static bool check_entry(const Lock *lock, unsigned index, GError **error)
{
    const Requirement *entry = lock->entries->pdata[index];
    const char *cure = "`ovos-conform lock --from FILE` makes a lock of such a file";
    if (entry->url && (!entry->name || !text_is_commit(entry->revision)))
        return fail_input(error,
                          "%s: a git pin needs a name and a full commit id, as in NAME @ git+URL@COMMIT; %s",
                          entry->origin, cure);
    if (!entry->url && !entry->version)
        return fail_input(error, "%s: %s%s is a range, and a lock needs %s==VERSION; %s", entry->origin,
                          entry->name, entry->specifiers ?: "", entry->name, cure);
    for (unsigned i = 0; i < index; i++) {
        const Requirement *other = lock->entries->pdata[i];
        if (g_str_equal(other->name, entry->name) &&
            (!other->marker || !entry->marker || g_str_equal(other->marker, entry->marker)))
            return fail_input(error, "%s: duplicate package: %s is already pinned at %s", entry->origin,
                              entry->name, other->origin);
    }
    return true;
}

static char *snapshots_beside(const char *lock_path)
{
    g_autofree char *absolute = g_canonicalize_filename(lock_path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_build_filename(folder, STORE_SNAPSHOTS, NULL);
}

bool lock_entry_is_local(const Requirement *entry)
{
    return entry->url && g_str_has_prefix(entry->url, "file://");
}

bool lock_entry_is_snapshot(const Requirement *entry)
{
    return lock_entry_is_local(entry) && g_str_has_suffix(entry->url, "/" STORE_SNAPSHOTS);
}

static void point_at(Requirement *entry, const char *repository)
{
    g_free(entry->url);
    entry->url = file_url(repository);
}

Lock *lock_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(Lock) lock = lock_new(path);
    g_autoptr(GPtrArray) entries = NULL;
    if (!read_directives(lock, text, error) || !(entries = requirements_parse(text, path, error)))
        return NULL;
    if (entries->len == 0 || entries->len > MOST_ENTRIES) {
        fail_input(error, "%s: pins %u packages; a lock holds 1 to %d", path, entries->len, MOST_ENTRIES);
        return NULL;
    }
    g_ptr_array_extend_and_steal(lock->entries, g_steal_pointer(&entries));
    /* A folder of results may have been moved since its lock was written. */
    g_autofree char *snapshots = snapshots_beside(path);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        if (!check_entry(lock, i, error))
            return NULL;
        Requirement *entry = lock->entries->pdata[i];
        if (lock_entry_is_snapshot(entry) && store_kept(snapshots, entry->revision))
            point_at(entry, snapshots);
    }
    g_ptr_array_sort(lock->entries, by_name);
    return g_steal_pointer(&lock);
}

Lock *lock_load(const char *path, GError **error)
{
    if (!path && !g_file_test(LOCK_FILE, G_FILE_TEST_EXISTS))
        return lock_parse(embedded_text(LOCK_FILE), "the built-in " LOCK_FILE, error);
    g_autofree char *text = file_read_text(path ?: LOCK_FILE, REQUIREMENTS_MAX_BYTES, error);
    return text ? lock_parse(text, path ?: LOCK_FILE, error) : NULL;
}

static void append_entry(GString *text, const Requirement *entry)
{
    g_string_append_printf(text, "%s%s", entry->name, entry->extras ?: "");
    if (entry->url)
        g_string_append_printf(text, " @ git+%s@%s", entry->url, entry->revision);
    else
        g_string_append_printf(text, "==%s", entry->version);
    if (entry->marker)
        g_string_append_printf(text, " ; %s", entry->marker);
    if (entry->ref) {
        g_autofree char *printable = g_utf8_make_valid(entry->ref, -1);
        g_string_append_printf(text, "  # %s", g_strdelimit(printable, "\r\n", ' '));
    }
    g_auto(GStrv) hashes = g_strsplit(entry->hashes ?: "", " ", -1);
    for (char **hash = hashes; *hash; hash++)
        g_string_append_printf(text, " \\\n    --hash=%s", *hash);
    if (entry->via)
        g_string_append_printf(text, "\n    # via %s", entry->via);
    g_string_append_c(text, '\n');
}

char *lock_text(const Lock *lock)
{
    GString *text = g_string_new(LOCK_HEADER "# format: " G_STRINGIFY(FORMAT) "\n");
    if (lock->channel)
        g_string_append_printf(text, "# channel: %s\n", lock->channel);
    for (unsigned i = 0; i < lock->overrides->len; i++)
        g_string_append_printf(text, "# override: %s\n", (char *)lock->overrides->pdata[i]);
    for (unsigned i = 0; i < lock->entries->len; i++)
        append_entry(text, lock->entries->pdata[i]);
    return g_string_free(text, FALSE);
}

static bool keep_entry(Requirement *entry, const char *snapshots, GError **error)
{
    /* The cache has the commit too, if it was made or kept on this machine. */
    g_autoptr(git_commit) known = store_commit(entry->revision, NULL);
    if (!store_open(entry->url, known ? NULL : error) && !known)
        return false;
    g_autofree char *version = git_version_of(entry->revision);
    point_at(entry, snapshots);
    return store_keep(entry->revision, version, snapshots, error);
}

Lock *lock_detached(const Lock *lock, GError **error)
{
    g_autoptr(Lock) detached = lock_copy(lock);
    g_autofree char *snapshots = cache_path("git/" STORE_SNAPSHOTS);
    EACH_OF (Requirement, entry, detached->entries)
        if (lock_entry_is_local(entry) && !keep_entry(entry, snapshots, error))
            return NULL;
    return g_steal_pointer(&detached);
}

bool lock_save(const Lock *lock, const char *path, GError **error)
{
    g_autoptr(Lock) saved = lock_copy(lock);
    g_autofree char *snapshots = snapshots_beside(path);
    EACH_OF (Requirement, entry, saved->entries)
        if (lock_entry_is_snapshot(entry) && !keep_entry(entry, snapshots, error))
            return false;
    g_autofree char *text = lock_text(saved);
    return file_write_text(path, text, error);
}

char *lock_digest(const Lock *lock)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Requirement *entry = lock->entries->pdata[i];
        g_string_append_printf(facts, "%s|%s|%s|%s\n", entry->name,
                               entry->url ? entry->revision : entry->version, entry->marker ?: "",
                               entry->hashes ?: "");
    }
    for (unsigned i = 0; i < lock->overrides->len; i++)
        g_string_append_printf(facts, "%s\n", (char *)lock->overrides->pdata[i]);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts->str, -1);
}
