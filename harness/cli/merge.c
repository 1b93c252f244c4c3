#include "cli/commands.h"
#include "cli/quotes.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "ovos/legacy_needs.h"
#include "report/report.h"
#include "run/out_folder.h"

/* A shard names its lock where it ran, which may have been on another machine. */
static void follow_lock(json_t *results, const char *shard_path)
{
    g_autofree char *folder =
        g_file_test(shard_path, G_FILE_TEST_IS_DIR) ? g_strdup(shard_path) : g_path_get_dirname(shard_path);
    g_autofree char *lock = g_build_filename(folder, "pins.lock", NULL);
    if (field_is(results, "rerun_options.0", "--pins") && g_file_test(lock, G_FILE_TEST_EXISTS))
        json_array_set_new(json_object_get(results, "rerun_options"), 1, json_text(lock));
}

static json_t *merge_files(char **paths, GError **error)
{
    json_auto_t *shards = json_array();
    for (char **path = paths; *path; path++)
        if (json_array_append_new(shards, results_load(*path, error)) != 0)
            return NULL;
    return results_merge(shards, (const char *const *)paths, error);
}

ExitCode command_merge(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = NULL;
    g_autofree char *out = NULL, *from = NULL;
    gboolean verbose = false;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the reports here (default: results)", "DIR"},
        QUOTES_OPTION(&from),
        VERBOSE_OPTION(&verbose),
        G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "SHARD.json...", (const GOptionEntry *[]){options, NULL}, &paths, &error))
        return error_report(error);
    json_auto_t *results = merge_files(paths, &error);
    json_auto_t *quotes = results && from ? quotes_read(from, json_at(results, "clauses"), &error) : NULL;
    if (!results || (from && !quotes))
        return error_report(error);
    quotes_add(quotes, results);
    follow_lock(results, paths[0]);
    legacy_needs_add(results);
    if (!out_folder_check_reports(out ?: "results", &error) ||
        !report_write(out ?: "results", results, NULL, &error))
        return error_report(error);
    report_print(stdout, results, (Printing){verbose, out ?: "results"});
    return results_exit_code(results, json_is_true(json_object_get(results, "strict")));
}
