#include "puppets/install.h"

#include "base/embedded.h"
#include "base/files.h"

#include <string.h>

#define SOURCE_FOLDER "harness/puppets/"
#define DISTRIBUTION "conform_puppets-0.dist-info/"

static bool write_into(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write_text(path, text, error);
}

static char *entry_points_text(const json_t *entry_points)
{
    GString *text = g_string_new(NULL);
    const char *groups, *name;
    json_t *members, *target;
    json_object_foreach ((json_t *)entry_points, groups, members) {
        g_auto(GStrv) each_group = g_strsplit(groups, " ", -1);
        for (char **group = each_group; *group; group++) {
            g_string_append_printf(text, "[%s]\n", *group);
            json_object_foreach (members, name, target)
                if (json_is_string(target))
                    g_string_append_printf(text, "%s = %s\n", name, json_string_value(target));
        }
    }
    return g_string_free(text, false);
}

bool puppets_install(const char *folder, const json_t *entry_points, GError **error)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, SOURCE_FOLDER) &&
            !write_into(folder, file->path + strlen(SOURCE_FOLDER), file->text, error))
            return false;
    g_autofree char *declared = entry_points_text(entry_points);
    return write_into(folder, DISTRIBUTION "METADATA",
                      "Metadata-Version: 2.1\nName: conform-puppets\nVersion: 0\n", error) &&
           write_into(folder, DISTRIBUTION "entry_points.txt", declared, error);
}
