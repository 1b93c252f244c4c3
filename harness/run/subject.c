#include "run/subject.h"

#include "base/files.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "ovos/profile.h"
#include "pins/requirement.h"

#include <string.h>

#define LARGEST_METADATA ((size_t)16 << 20)

char *subject_metadata(const Environment *environment, const char *package, const char *file)
{
    g_autoptr(GDir) folder = g_dir_open(environment->site_packages, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *spelt = g_strndup(name, strcspn(name, "-"));
        g_autofree char *normalised = package_normalise(spelt);
        g_autofree char *path = g_build_filename(environment->site_packages, name, file, NULL);
        if (g_str_has_suffix(name, ".dist-info") && g_str_equal(normalised, package))
            return file_read_text(path, LARGEST_METADATA, NULL);
    }
    return NULL;
}

static bool has_word(const char *words, const char *word)
{
    g_auto(GStrv) each = g_strsplit(words ?: "", " ", -1);
    return g_strv_contains((const char *const *)each, word);
}

bool subject_is_skill(const json_t *plugin)
{
    return has_word(SKILL_GROUPS, field(plugin, "group"));
}

/* {GROUP: true} for each that some suite takes. */
static json_t *groups_taken(void)
{
    json_t *groups = json_object();
    g_autoptr(GPtrArray) suites = suites_all();
    EACH_OF (const Suite, suite, suites) {
        for (size_t i = 0; i < suite_case_count(suite); i++) {
            g_auto(GStrv) words = g_strsplit(suite_case_info(suite, i).subjects ?: "", " ", -1);
            for (char **word = words; *word; word++)
                json_object_set_new(groups, *word, json_true());
        }
    }
    json_object_del(groups, FLEET_GROUP);
    return groups;
}

/* One plugin is often declared under its group's old name too. It is listed once, under a group that we take.
 */
static void list_plugin(json_t *plugins, json_t *plugin, const json_t *taken)
{
    json_t *twin = item_like(plugins, plugin, NAMES("package", "name", "target"));
    if (!twin)
        json_array_append(plugins, plugin);
    else if (!json_object_get(taken, field(twin, "group")))
        json_object_update(twin, plugin);
}

static GKeyFile *entry_points_of(const Environment *environment, const char *package, GError **error)
{
    g_autofree char *text = subject_metadata(environment, package, "entry_points.txt");
    g_autoptr(GKeyFile) declared = g_key_file_new();
    return g_key_file_load_from_data(declared, text ?: "", (gsize)-1, 0, error) ? g_steal_pointer(&declared)
                                                                                : NULL;
}

/* Core loads every skill that is installed. Earlier on its path, these files show it the same packages with
 * no skill in them, as on a device whose skills run elsewhere. */
static json_t *files_that_hide_skills(const Environment *environment)
{
    json_t *files = json_object();
    g_autoptr(GDir) folder = g_dir_open(environment->site_packages, 0, NULL);
    g_auto(GStrv) groups = g_strsplit(SKILL_GROUPS, " ", -1);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(environment->site_packages, name, "entry_points.txt", NULL);
        g_autoptr(GKeyFile) declared = g_key_file_new();
        bool has_skill = false, read = g_str_has_suffix(name, ".dist-info") &&
                                       g_key_file_load_from_file(declared, path, 0, NULL);
        for (char **group = groups; read && *group; group++)
            has_skill |= g_key_file_remove_group(declared, *group, NULL);
        if (!has_skill)
            continue;
        g_auto(GStrv) parts = g_regex_split_simple("-|\\.dist-info$", name, G_REGEX_RAW, 0);
        g_autofree char *rest = g_key_file_to_data(declared, NULL, NULL),
                        *metadata = g_strdup_printf("hidden/%s/METADATA", name),
                        *points = g_strdup_printf("hidden/%s/entry_points.txt", name);
        json_object_set_new(
            files, metadata,
            json_sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", parts[0], parts[1]));
        json_object_set_new(files, points, json_text(rest));
    }
    return files;
}

/* PHAL starts every plugin that is installed, and one's faults must not be laid to another. */
static void disable_other_phal_plugins(json_t *plugins)
{
    EACH_ITEM (plugin, plugins)
        EACH_ITEM (other, plugins) {
            if (other == plugin || !has_word(PHAL_GROUPS, field(other, "group")) ||
                !field_is(other, "package", field(plugin, "package")))
                continue;
            json_auto_t *off = json_pack("{s:{s:{s:b}}}", "PHAL", field(other, "name"), "enabled", false);
            json_merge(json_at(plugin, "setup.config"), off);
        }
}

json_t *subject_plugins(const Environment *environment, const Subjects *subjects, GError **error)
{
    json_auto_t *plugins = json_array(), *taken = groups_taken(),
                *hiding = files_that_hide_skills(environment);
    EACH_MEMBER (package, folder, subjects->packages) {
        g_autoptr(GKeyFile) declared = entry_points_of(environment, package, error);
        if (!declared)
            return NULL;
        g_auto(GStrv) groups = g_key_file_get_groups(declared, NULL);
        for (char **group = groups; *group; group++) {
            g_auto(GStrv) names = g_key_file_get_keys(declared, *group, NULL, NULL);
            for (char **name = names; *name; name++) {
                g_autofree char *target = g_key_file_get_value(declared, *group, *name, NULL);
                json_auto_t *plugin =
                    json_pack("{s:s, s:s, s:s, s:s, s:s%, s:O, s:{s:O, s:{}}}", "package", package, "name",
                              *name, "group", *group, "target", target, "module", target,
                              strcspn(target, ".:"), "folder", folder, "setup", "files", hiding, "config");
                list_plugin(plugins, plugin, taken);
            }
        }
    }
    disable_other_phal_plugins(plugins);
    return json_incref(plugins);
}

char *subject_unjudged(const char *package, const json_t *plugins)
{
    json_auto_t *taken = groups_taken(), *own = json_array(), *ours = json_array();
    EACH_ITEM (plugin, plugins) {
        if (!field_is(plugin, "package", package) || has_text(own, field(plugin, "group")))
            continue;
        if (json_object_get(taken, field(plugin, "group")))
            return NULL;
        json_array_append(own, json_at(plugin, "group"));
    }
    EACH_MEMBER (group, mark, taken)
        if (g_str_has_prefix(group, "opm."))
            json_array_append_new(ours, json_string(group));
    g_autofree const char **own_texts = texts_of(own), **our_texts = texts_of(ours);
    g_autofree char *has = g_strjoinv(", ", (char **)own_texts),
                    *takes = g_strjoinv(", ", (char **)our_texts);
    return g_strdup_printf(
        "no selected clause can exercise %s: it has %s%s, and the groups that are judged are %s", package,
        *has ? "entry points in " : "no entry point", has, takes);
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

/* A file below site-packages, where the author has it: its top folder is often the checkout itself. */
static char *in_checkout(const char *file, const char *folder)
{
    const char *inner = strchr(file, '/') ?: file;
    const char *places[][2] = {{"", file}, {"src", file}, {"", inner}, {"src", inner}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i][0], places[i][1], NULL),
                        *here = g_get_current_dir();
        size_t length = strlen(here);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_strdup(g_str_has_prefix(path, here) && path[length] == '/' ? path + length + 1 : path);
    }
    return g_strdup(file);
}

static void label_record(Record *record, const char *part, const CaseInfo *info, const json_t *plugin)
{
    const char *name = field(plugin, "name"), *folder = json_text_at(plugin, "folder");
    g_autofree char *told_apart =
        info->subject_as ? g_strdup_printf("%s (%s)", name, info->subject_as) : g_strdup(name);
    g_autofree char *whole = g_strjoin(": ", told_apart, part, NULL);
    record->name = record_keep(record, whole);
    EACH_OF (Finding, finding, record->findings) {
        g_autofree char *own =
            folder && finding->file && *finding->file != '/' && !g_str_has_prefix(finding->file, "suites/")
                ? in_checkout(finding->file, folder)
                : NULL;
        finding->file = record_keep(record, own) ?: finding->file;
    }
    /* That case's gaps explain the subject's findings too, unless they lie in the package that it replaced.
     */
    g_auto(GStrv) packages = g_strsplit(info->packages, " ", -1);
    record->stands_in_for = info->name;
    record->replaced = json_object();
    for (char **package = packages; *package; package++)
        if (**package && !g_str_equal(*package, json_text_at(plugin, "package")))
            json_object_set_new(record->replaced, *package, json_true());
}

void subject_fold_record(GPtrArray *records, Record *record, const CaseInfo *info, const json_t *plugin)
{
    bool only_parts = record->parts->len && record_passes(record) && !record->held->len;
    while (record->parts->len) {
        Record *part = g_ptr_array_steal_index(record->parts, 0);
        part->bridge = record->bridge;
        part->stack = record_keep(part, record->stack);
        part->legacy = record->legacy;
        if (only_parts && !record->parts->len) {
            part->seconds = record->seconds;
            EACH_OF (const Voided, voided, record->voided)
                record_add_voided(part, *voided);
        }
        label_record(part, part->name, info, plugin);
        results_fold(records, part);
    }
    label_record(record, NULL, info, plugin);
    if (only_parts)
        record_free(record);
    else
        results_fold(records, record);
}
