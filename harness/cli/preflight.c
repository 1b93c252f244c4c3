#include "cli/base_cache.h"
#include "cli/commands.h"
#include "cli/quotes.h"
#include "cli/reruns.h"
#include "matrix/compare.h"
#include "matrix/fields.h"
#include "pins/pin.h"
#include "pins/relock.h"
#include "pins/trial.h"
#include "report/report.h"
#include "run/out_folder.h"

typedef struct {
    GStrv pins, only, bases;
    char *channel;
    gboolean no_merge, all;
} PreflightOptions;

static void preflight_options_clear(PreflightOptions *options)
{
    g_strfreev(options->pins);
    g_strfreev(options->only);
    g_strfreev(options->bases);
    g_free(options->channel);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PreflightOptions, preflight_options_clear)

static bool parse(char **argv, PreflightOptions *options, Judging *judging, GError **error)
{
    const GOptionEntry own[] = {
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->only, "Judge only these clauses", "SELECTOR"},
        {"base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->bases,
         "Compare with the lock or this ref, not with a pull request's base or dev", "[PIN=]lock|REF"},
        {"channel", 0, 0, G_OPTION_ARG_FILENAME, &options->channel,
         "Take the rest of the stack from this release channel", "NAME|FILE|URL"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &options->all, "Judge every case again, whatever the change touches",
         NULL},
        {"no-merge", 0, 0, G_OPTION_ARG_NONE, &options->no_merge, "Do not merge the change onto the base",
         NULL},
        G_OPTION_ENTRY_NULL};
    g_autofree GOptionEntry *shared = judging_options_with_own_base(judging);
    if (!command_parse(argv, "PIN...", (const GOptionEntry *[]){own, shared, NULL}, &options->pins, error))
        return false;
    if (!options->pins[0])
        return fail_input(
            error, "preflight needs a change, such as ovos-core#1012, ovos-core@BRANCH or a checkout's path");
    if (judging->baseline)
        return fail_input(error,
                          "preflight judges its own base; choose that with --base, or use `run --baseline`");
    g_autoptr(GPtrArray) pins = pins_parse((const char *const *)options->pins, error);
    return pins && judging_open(judging, (const char *const *)options->only, error);
}

static Trial *prepare(const PreflightOptions *options, Judging *judging, GError **error)
{
    if (options->channel) {
        g_autoptr(Lock) start = g_steal_pointer(&judging->start);
        if (!(judging->start = relock(start, &(Relock){.channel = options->channel}, judging->tools, error)))
            return NULL;
    }
    g_autoptr(Lock) lock = judging_lock_with_subject(judging, error);
    TrialRequest request = {.pins = (const char *const *)options->pins,
                            .with = (const char *const *)judging->with,
                            .overrides = (const char *const *)judging->overrides,
                            .bases = (const char *const *)options->bases,
                            .no_merge = options->no_merge};
    json_auto_t *stale = judging->tools->stale = json_array();
    Trial *trial = lock ? trial_prepare(lock, &request, judging->tools, error) : NULL;
    judging->tools->stale = NULL;
    if (!trial)
        return NULL;
    EACH_ITEM (warning, stale) {
        toolchain_say(judging->tools, "warning: %s", field(warning, ""));
        g_ptr_array_add(trial->warnings, g_strdup(field(warning, "")));
    }
    return trial;
}

static void add_warnings(json_t *results, const GPtrArray *warnings)
{
    for (unsigned i = 0; i < warnings->len; i++)
        json_array_append_new(list_at(results, "warnings"), json_text(warnings->pdata[i]));
}

ExitCode command_preflight(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(PreflightOptions) options = {0};
    g_auto(Judging) judging = JUDGING_INIT;
    g_autoptr(Trial) trial = NULL;
    if (!parse(argv, &options, &judging, &error) || !judging_claim(&judging, judging.pins, &error))
        return error_report(error);
    g_autofree char *base_folder = g_build_filename(judging.out, "base", NULL);
    if (!out_folder_check(base_folder, &error))
        return error_report(error);
    out_folder_set_reports_aside(base_folder);
    if (!(trial = prepare(&options, &judging, &error)))
        return error_report(error);

    json_auto_t *before = base_cache_judge(&judging, trial->base, base_folder, &error);
    if (!before) {
        g_prefix_error(&error, "the base, without the change: ");
        return error_report(error);
    }
    judging_say("Judging the candidate", &judging);
    json_auto_t *after = judging_run(&judging, trial->candidate, judging.out,
                                     &(Extras){.base = before, .all = options.all}, &error);
    if (!after)
        return error_report(error);
    add_warnings(after, trial->warnings);
    quotes_add(judging.quotes, after);
    reruns_boot_base(&judging, trial, before, after);
    json_auto_t *comparison = compare_results(before, after, judging.strict);
    reruns_weigh(&judging, trial, before, after, comparison);
    if (!report_write(judging.out, after, comparison, &error))
        return error_report(error);
    g_clear_pointer(&judging.progress, progress_free);
    report_print_comparison(stdout, after, comparison, (Printing){judging.verbose, judging.out});
    return compare_exit_code(comparison);
}
