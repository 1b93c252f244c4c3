#include "cli/commands.h"
#include "daemon/baseline.h"
#include "daemon/night.h"
#include "daemon/secrets.h"
#include "daemon/targets.h"
#include "matrix/fields.h"

#include <stdio.h>
#include <unistd.h>

static bool keep_named(json_t *file, char **names, GError **error)
{
    json_t *targets = json_object_get(file, "targets");
    for (char **name = names; *name; name++) {
        json_auto_t *wanted = json_pack("{s:o}", "name", json_text(*name));
        if (!item_like(targets, wanted, NAMES("name")))
            return fail_input(error, "there is no target \"%s\"", *name);
    }
    for (size_t i = json_array_size(targets); *names && i-- > 0;)
        if (!g_strv_contains((const char *const *)names, field(json_array_get(targets, i), "name")))
            json_array_remove(targets, i);
    return json_array_size(targets) || fail_input(error, "the targets file names no target");
}

static ExitCode lock_targets(const Settings *settings, const json_t *file, const char *folder)
{
    ExitCode code = EXIT_CLEAN;
    EACH_ITEM (target, json_object_get(file, "targets")) {
        g_autoptr(GError) error = NULL;
        if (night_lock(&(Night){settings, folder, NULL}, target, &error))
            printf("Wrote %s/%s.lock\n", folder, field(target, "name"));
        else
            code = error_report(error);
    }
    return code;
}

static ExitCode accept_regressions(const Settings *settings, const json_t *file, GStrv selectors)
{
    g_autoptr(GError) error = NULL;
    if (!ledger_open(settings->state, &error))
        return error_report(error);
    const char *const *chosen = g_strv_contains((const char *const *)selectors, "all")
                                    ? (const char *[]){NULL}
                                    : (const char *const *)selectors;
    int claim = ledger_claim(settings->state, "nightly.lock", true), count = 0;
    EACH_ITEM (target, json_object_get(file, "targets")) {
        json_auto_t *ids = json_array();
        if (!error && baseline_accept(settings->state, field(target, "name"), chosen, ids, &error))
            EACH_ITEM (id, ids)
                count += printf("%s: accepted %s\n", field(target, "name"), field(id, "")) > 0;
    }
    close(claim);
    if (!error && !count)
        fail_input(&error, "no open regression is among those");
    return error ? error_report(error) : EXIT_CLEAN;
}

/* The round is stored as a job, so that a daemon on the same state shows it. */
static ExitCode run_round(const Settings *settings, const json_t *targets, const char *webhook)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *request = json_pack("{s:s, s:[], s:[]}", "kind", "nightly", "selectors", "pins");
    json_auto_t *job =
        ledger_open(settings->state, &error) ? ledger_start(settings->state, request, &error) : NULL;
    if (!job)
        return error_report(error);
    job_move(job, "running");
    ExitCode code = night_run(settings, job_id(job), targets, webhook, false);
    job_move(job, "done");
    json_object_set_new(job, "exit", json_integer(code));
    if (!ledger_save(settings->state, job, &error))
        error_report(error);
    ledger_retain(settings);
    g_autofree char *out = ledger_path(settings->state, job_id(job), "out");
    fprintf(stderr, "The reports are in %s\n", out);
    return error && code != EXIT_FINDINGS ? EXIT_TROUBLE : code;
}

ExitCode command_nightly(char **argv)
{
    g_autofree char *webhook = secrets_withdraw(), *lock_folder = NULL;
    g_autoptr(GError) error = NULL;
    g_auto(Settings) settings = SETTINGS_INIT;
    g_auto(GStrv) names = NULL;
    g_auto(GStrv) accepted = NULL;
    g_autofree GOptionEntry *common = settings_options(&settings);
    const GOptionEntry own[] = {{"lock-only", 0, 0, G_OPTION_ARG_FILENAME, &lock_folder,
                                 "Judge nothing; write each target's lock to DIR/NAME.lock", "DIR"},
                                {"accept", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &accepted,
                                 "Judge nothing; stop listing these regressions", "SELECTOR|all"},
                                G_OPTION_ENTRY_NULL};
    if (!command_parse(argv, "[TARGET...]", (const GOptionEntry *[]){common, own, NULL}, &names, &error) ||
        !settings_settle(&settings, &error))
        return error_report(error);
    json_auto_t *targets = targets_load(settings.targets, &error);
    if (!targets || !keep_named(targets, names, &error))
        return error_report(error);
    if (accepted)
        return accept_regressions(&settings, targets, accepted);
    return lock_folder ? lock_targets(&settings, targets, lock_folder)
                       : run_round(&settings, targets, webhook);
}
