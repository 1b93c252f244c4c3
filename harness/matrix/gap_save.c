/* Gap files are sorted and have a finding on each line, so that edits to them merge. */
#include "base/files.h"
#include "matrix/fields.h"
#include "matrix/gap_edits.h"

#include <errno.h>

static void put_entries(GString *out, const json_t *gap, const char *list)
{
    json_auto_t *entries = json_copy(json_object_get(gap, list));
    if (json_array_size(entries) == 0)
        return;
    items_sort(entries, NAMES("clause", "case", "label", "seen"));
    g_string_append_printf(out, ",\n  \"%s\": [", list);
    EACH_ITEM (entry, entries) {
        g_autofree char *line = json_line(entry);
        g_string_append_printf(out, "%s\n   %s", entry_index ? "," : "", line);
    }
    g_string_append(out, "\n  ]");
}

static void put_gap(GString *out, const json_t *gap)
{
    json_auto_t *head = json_object();
    fields_copy(head, gap, NAMES("id", GAP_DESCRIPTION));
    const char *separator = "\n {";
    EACH_MEMBER (key, value, head) {
        g_autofree char *text = json_line(value);
        g_string_append_printf(out, "%s\"%s\": %s", separator, key, text);
        separator = ",\n  ";
    }
    put_entries(out, gap, "raises");
    put_entries(out, gap, "findings");
    put_entries(out, gap, "blocks");
    g_string_append_c(out, '}');
}

static bool save_file(const char *path, const json_t *file, GError **error)
{
    if (json_array_size(file) == 0)
        return remove(path) == 0 || errno == ENOENT ||
               fail_trouble(error, "cannot remove %s: %s", path, g_strerror(errno));
    json_auto_t *sorted = json_copy((json_t *)file);
    items_sort(sorted, NAMES("id"));
    g_autoptr(GString) out = g_string_new("{\"format\": 1, \"gaps\": [");
    EACH_ITEM (gap, sorted)
        put_gap(g_string_append(out, gap_index ? "," : ""), gap);
    return file_write_text(path, g_string_append(out, "\n]}\n")->str, error);
}

bool gaps_save(const Gaps *gaps, const json_t *before, const char *folder, GError **error)
{
    EACH_MEMBER (name, file, gaps_files(gaps)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!json_equal(file, json_object_get(before, name)) && !save_file(path, file, error))
            return false;
    }
    return true;
}
