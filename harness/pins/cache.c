#include "pins/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>

#define SCRATCH_DAYS 1
#define UNUSED_DAYS 14

char *cache_slot(const char *folder, const char *key)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autofree char *relative = g_strdup_printf("%s/%.20s", folder, hash);
    return cache_path(relative);
}

static CacheGuard take_guard(const char *path, int how, GError **error)
{
    g_autofree char *file = cache_slot("guards", path);
    g_autofree char *folder = g_path_get_dirname(file);
    if (!folder_make(folder, error))
        return -1;
    int guard = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (guard >= 0 && TEMP_FAILURE_RETRY(flock(guard, how)) == 0)
        return guard;
    fail_trouble(error, "cannot lock %s: %s", file, g_strerror(errno));
    if (guard >= 0)
        close(guard);
    return -1;
}

CacheGuard cache_guard(const char *path, GError **error)
{
    return take_guard(path, LOCK_EX, error);
}

static bool older_than(const char *path, int days)
{
    struct stat status;
    return lstat(path, &status) == 0 && time(NULL) - status.st_mtime > (time_t)days * 24 * 3600;
}

static GStrv entries_older_than(const char *folder, int days)
{
    g_autoptr(GStrvBuilder) old = g_strv_builder_new();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (older_than(path, days))
            g_strv_builder_add(old, path);
    }
    return g_strv_builder_end(old);
}

void cache_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

void cache_expire(const char *relative)
{
    g_autofree char *folder = cache_path(relative);
    g_auto(GStrv) unused = entries_older_than(folder, UNUSED_DAYS);
    for (char **path = unused; *path; path++) {
        g_auto(CacheGuard) guard = take_guard(*path, LOCK_EX | LOCK_NB, NULL);
        /* Moved away first, so that a kill leaves no half of it in use. */
        g_autoptr(Scratch) bin = guard >= 0 && older_than(*path, UNUSED_DAYS) ? scratch_new(NULL) : NULL;
        g_autofree char *inside = bin ? g_build_filename(bin, "old", NULL) : NULL;
        if (inside)
            rename(*path, inside);
    }
}

Scratch *scratch_new(GError **error)
{
    g_autofree char *folder = cache_path("scratch");
    if (!folder_make(folder, error))
        return NULL;
    g_auto(GStrv) abandoned = entries_older_than(folder, SCRATCH_DAYS);
    for (char **old = abandoned; *old; old++)
        tree_remove(*old);
    g_autofree char *path = g_build_filename(folder, "XXXXXX", NULL);
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    fail_trouble(error, "cannot make a folder in %s: %s", folder, g_strerror(errno));
    return NULL;
}

void scratch_free(Scratch *scratch)
{
    tree_remove(scratch);
    g_free(scratch);
}

bool scratch_write(const Scratch *scratch, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static char *find_below(const char *folder, size_t top, const char *glob)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    char *found = NULL;
    for (const char *name; !found && entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            found = find_below(path, top, glob);
        else if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 g_pattern_match_simple(glob, path + top))
            found = g_steal_pointer(&path);
    }
    return found;
}

char *scratch_find(const char *folder, const char *glob)
{
    return find_below(folder, strlen(folder) + 1, glob);
}
