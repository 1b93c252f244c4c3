#include "cli/commands.h"

#include "cli/judging.h"
#include "cli/quotes.h"
#include "matrix/compare.h"
#include "report/report.h"

ExitCode command_run(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(Judging) judging = JUDGING_INIT;
    g_auto(GStrv) selectors = NULL;
    g_autofree GOptionEntry *options = judging_options(&judging);
    const GOptionEntry own[] = {
        {"debug", 0, 0, G_OPTION_ARG_NONE, &judging.debug,
         "Run one case at a time, show all that happens, and let breakpoint() take the terminal", NULL},
        G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "[SELECTOR...]", (const GOptionEntry *[]){options, own, NULL}, &selectors,
                       &error) ||
        !judging_open(&judging, (const char *const *)selectors, &error))
        return error_report(error);

    json_auto_t *baseline = judging.baseline ? results_load(judging.baseline, &error) : NULL;
    g_autoptr(Lock) lock =
        error || !judging_claim(&judging, judging.baseline, &error) ? NULL : judging_lock(&judging, &error);
    json_auto_t *results = lock ? judging_run(&judging, lock, judging.out, NULL, &error) : NULL;
    g_clear_pointer(&judging.progress, progress_free);
    if (!results)
        return error_report(error);

    quotes_add(judging.quotes, results);
    json_auto_t *comparison = baseline ? compare_results(baseline, results, judging.strict) : NULL;
    Printing how = {judging.verbose, judging.out};
    if (comparison)
        report_print_comparison(stdout, results, comparison, how);
    else
        report_print(stdout, results, how);
    if (!report_write(judging.out, results, comparison, &error))
        return error_report(error);
    return comparison ? compare_exit_code(comparison) : results_exit_code(results, judging.strict);
}
