#include "cli/commands.h"
#include "matrix/results.h"
#include "report/report.h"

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
    g_autofree char *out = NULL;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the reports here (default: results)", "DIR"},
        G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "SHARD.json...", (const GOptionEntry *[]){options, NULL}, &paths, &error))
        return error_report(error);
    json_auto_t *results = merge_files(paths, &error);
    if (!results || !report_write(out ?: "results", results, NULL, &error))
        return error_report(error);
    report_print(stdout, results);
    return results_exit_code(results, json_is_true(json_object_get(results, "strict")));
}
