/* One job of the daemon, in its own process. It takes the job's id, then the arguments of `serve`. */
#include "cli/commands.h"
#include "daemon/briefs.h"
#include "daemon/night.h"
#include "daemon/policy.h"
#include "daemon/secrets.h"
#include "daemon/targets.h"
#include "matrix/fields.h"
#include "matrix/results.h"

static GStrv command_of(const Settings *settings, const json_t *job, const char *out)
{
    bool preflight = field_is(job, "kind", "preflight");
    g_autofree char *progress = g_build_filename(out, "progress.jsonl", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, preflight ? "preflight" : "run");
    add_run_options(words, settings, out, progress);
    add_option(words, "--pins", settings->pins);
    EACH_ITEM (word, json_object_get(job, preflight ? "selectors" : "pins"))
        add_option(words, preflight ? "--only" : "--with", json_string_value(word));
    g_strv_builder_add(words, "--");
    EACH_ITEM (word, json_object_get(job, preflight ? "pins" : "selectors"))
        g_strv_builder_add(words, json_string_value(word));
    return g_strv_builder_end(words);
}

static ExitCode judge(const Settings *settings, const json_t *job)
{
    g_autoptr(GError) error = NULL;
    if (!policy_vet_pins(settings, json_object_get(job, "pins"), &error))
        return error_report(error);
    g_autofree char *out = ledger_path(settings->state, job_id(job), "out");
    g_auto(GStrv) argv = command_of(settings, job, out);
    ExitCode code = field_is(job, "kind", "preflight") ? command_preflight(argv) : command_run(argv);

    /* Somebody's branch is no part of the project's history. */
    json_auto_t *results = field_size(job, "pins") ? NULL : results_load(out, NULL);
    json_auto_t *briefs = results ? json_pack("[o]", brief_of_run(results, "run jobs", NULL)) : NULL;
    if (briefs && !briefs_save(settings->state, job_id(job), briefs, &error))
        error_report(error);
    return code;
}

ExitCode command_job(char **argv)
{
    g_autofree char *webhook = secrets_withdraw();
    g_autoptr(GError) error = NULL;
    g_auto(Settings) settings = SETTINGS_INIT;
    g_auto(GStrv) arguments = NULL;
    g_autofree GOptionEntry *common = settings_options(&settings), *own = settings_server_options(&settings);
    if (!command_parse(argv, "ID", (const GOptionEntry *[]){own, common, NULL}, &arguments, &error) ||
        !settings_settle(&settings, &error))
        return error_report(error);
    json_auto_t *job = ledger_load(settings.state, ledger_parse_id(arguments[0] ?: ""), &error);
    if (!job)
        return error_report(error);
    if (!field_is(job, "kind", "nightly"))
        return judge(&settings, job);
    json_auto_t *targets = targets_load(settings.targets, &error);
    return targets ? night_run(&settings, job_id(job), targets, webhook, true) : error_report(error);
}
