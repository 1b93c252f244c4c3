#include "base/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static GString *read_at_most(const char *path, size_t max_bytes, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fail_input(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) bytes = g_string_new(NULL);
    char chunk[16384];
    size_t length;
    while (bytes->len <= max_bytes && (length = fread(chunk, 1, sizeof chunk, file)) > 0)
        g_string_append_len(bytes, chunk, (gssize)length);
    int failure = ferror(file) ? errno : 0;
    fclose(file);

    if (failure)
        fail_input(error, "%s: %s", path, g_strerror(failure));
    else if (bytes->len > max_bytes)
        fail_input(error, "%s: larger than the limit of %zu bytes", path, max_bytes);
    else
        return g_steal_pointer(&bytes);
    return NULL;
}

char *file_read_text(const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(GString) bytes = read_at_most(path, max_bytes, error);
    if (!bytes)
        return NULL;
    if (g_str_has_prefix(bytes->str, "\xFF\xFE") || g_str_has_prefix(bytes->str, "\xFE\xFF")) {
        char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
        if (text)
            return text;
    }
    const char *invalid;
    if (!g_utf8_validate_len(bytes->str, bytes->len, &invalid)) {
        int line = 1;
        for (const char *at = bytes->str; at < invalid; at++)
            line += *at == '\n';
        fail_input(error, "%s:%d: not UTF-8 text; save the file as UTF-8", path, line);
        return NULL;
    }
    return g_strdup(bytes->str + (g_str_has_prefix(bytes->str, "\xEF\xBB\xBF") ? 3 : 0));
}

bool file_write_text(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return folder_make(folder, error) && g_file_set_contents(path, text, -1, error);
}

bool folder_make(const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return fail_trouble(error, "cannot make the folder %s: %s", path, g_strerror(errno));
    return true;
}

bool tree_remove(const char *path)
{
    if (unlink(path) == 0 || errno != EISDIR)
        return access(path, F_OK) != 0;
    chmod(path, 0700); /* a build or a service may have closed it */
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        tree_remove(inner);
    }
    return rmdir(path) == 0;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

char *file_head(const char *path, size_t bytes)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *head = g_malloc(bytes + 1);
    head[fread(head, 1, bytes, file)] = '\0';
    fclose(file);
    return head;
}

char *cache_path(const char *relative)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "ovos-conform", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}
