#include "cli/commands.h"
#include "matrix/compare.h"
#include "report/formats.h"
#include "report/report.h"

ExitCode command_diff(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) paths = NULL;
    gboolean markdown = false, strict = false, verbose = false;
    const GOptionEntry options[] = {
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, "Print Markdown", NULL},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Fail on any change but for the better", NULL},
        VERBOSE_OPTION(&verbose),
        G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "EARLIER.json LATER.json", (const GOptionEntry *[]){options, NULL}, &paths,
                       &error) ||
        (g_strv_length(paths) != 2 &&
         !fail_input(&error, "diff takes two results files, the earlier one first")))
        return error_report(error);
    json_auto_t *before = results_load(paths[0], &error);
    json_auto_t *after = before ? results_load(paths[1], &error) : NULL;
    if (!after)
        return error_report(error);

    json_auto_t *comparison = compare_results(before, after, strict);
    if (markdown) {
        g_autofree char *text = markdown_summary(after, comparison);
        fputs(text, stdout);
    } else {
        report_print_comparison(stdout, after, comparison, (Printing){.verbose = verbose});
    }
    return compare_exit_code(comparison);
}
