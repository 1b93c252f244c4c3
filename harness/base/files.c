#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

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

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *position)
{
    return remove(path);
}

bool tree_remove(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

char *cache_path(const char *relative)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "ovos-conform", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}
