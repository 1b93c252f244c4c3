#include "run/subject.h"

#include "pins/requirement.h"

#include <string.h>

static char *entry_points_path(const Environment *environment, const char *package)
{
    g_autoptr(GDir) folder = g_dir_open(environment->site_packages, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *spelt = g_strndup(name, strcspn(name, "-"));
        g_autofree char *normalised = package_normalise(spelt);
        if (g_str_has_suffix(name, ".dist-info") && g_str_equal(normalised, package))
            return g_build_filename(environment->site_packages, name, "entry_points.txt", NULL);
    }
    return NULL;
}

/* One plugin is often declared under its group's old name too. */
static bool is_listed(const json_t *plugins, const char *name, const char *target)
{
    for (size_t i = 0; i < json_array_size(plugins); i++)
        if (g_str_equal(json_text_at(json_array_get(plugins, i), "name"), name) &&
            g_str_equal(json_text_at(json_array_get(plugins, i), "target"), target))
            return true;
    return false;
}

json_t *subject_plugins(const Environment *environment, const char *package, GError **error)
{
    g_autofree char *path = entry_points_path(environment, package);
    g_autoptr(GKeyFile) declared = g_key_file_new();
    if (path && g_file_test(path, G_FILE_TEST_EXISTS) && !g_key_file_load_from_file(declared, path, 0, error))
        return NULL;
    json_t *plugins = json_array();
    g_auto(GStrv) groups = g_key_file_get_groups(declared, NULL);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) names = g_key_file_get_keys(declared, *group, NULL, NULL);
        for (char **name = names; *name; name++) {
            g_autofree char *target = g_key_file_get_value(declared, *group, *name, NULL);
            if (!is_listed(plugins, *name, target))
                json_array_append_new(plugins, json_pack("{s:s, s:s, s:s, s:s, s:s%}", "package", package,
                                                         "name", *name, "group", *group, "target", target,
                                                         "module", target, strcspn(target, ".:")));
        }
    }
    return plugins;
}

static bool has_word(const char *words, const char *word)
{
    g_auto(GStrv) each = g_strsplit(words ?: "", " ", -1);
    return g_strv_contains((const char *const *)each, word);
}

bool subject_case_applies(const CaseInfo *info, const json_t *plugin)
{
    return has_word(info->subjects, json_text_at(plugin, "group"));
}

static bool suite_applies(const Suite *suite, const json_t *plugins)
{
    for (size_t i = 0; suite && i < suite_case_count(suite); i++) {
        CaseInfo info = suite_case_info(suite, i);
        for (size_t k = 0; k < json_array_size(plugins); k++)
            if (subject_case_applies(&info, json_array_get(plugins, k)))
                return true;
    }
    return false;
}

GPtrArray *subject_suites(const char *clause, const json_t *plugins)
{
    GPtrArray *found = g_ptr_array_new();
    const Suite *candidates[] = {suite_find(clause), suite_find_for_subjects(clause)};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (suite_applies(candidates[i], plugins))
            g_ptr_array_add(found, (void *)candidates[i]);
    return found;
}

void subject_label_record(Record *record, const CaseInfo *info, const json_t *plugin)
{
    const char *name = json_text_at(plugin, "name");
    g_autofree char *told_apart =
        info->subject_as ? g_strdup_printf("%s (%s)", name, info->subject_as) : NULL;
    record->name = record_keep(record, told_apart ?: name);
    /* That case's gaps explain the subject's findings too, unless they lie in the package that it replaced.
     */
    g_auto(GStrv) packages = g_strsplit(info->packages, " ", -1);
    record->stands_in_for = info->name;
    record->replaced = json_object();
    for (char **package = packages; *package; package++)
        if (**package && !g_str_equal(*package, json_text_at(plugin, "package")))
            json_object_set_new(record->replaced, *package, json_true());
}
