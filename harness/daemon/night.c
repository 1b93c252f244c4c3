#include "daemon/night.h"

#include "base/files.h"
#include "daemon/baseline.h"
#include "daemon/blame.h"
#include "daemon/briefs.h"
#include "daemon/night_summary.h"
#include "daemon/webhook.h"
#include "matrix/compare.h"
#include "pins/requirement.h"
#include "report/report.h"
#include "report/text.h"

#include <unistd.h>

/* A run that could not judge what the baseline did would forget what was known of those rows. */
static bool forgets(const json_t *baseline, const json_t *comparison)
{
    json_auto_t *itself = compare_results(baseline, baseline, false);
    EACH_ITEM (change, json_object_get(comparison, "unjudged"))
        if (!field_is(change, "from", "new") &&
            !item_like(json_object_get(itself, "unjudged"), change, NAMES("id")))
            return true;
    return false;
}

static bool compare_with_baseline(const Night *night, const json_t *target, const json_t *baseline,
                                  const json_t *results, json_t *entry, GError **error)
{
    json_t *comparison = compare_results(baseline, results, false);
    baseline_recall(baseline, comparison);
    blame_regressions(night, target, baseline, comparison);
    json_object_set_new(entry, "comparison", comparison);
    json_object_set_new(entry, "baseline_kept", json_boolean(forgets(baseline, comparison)));
    json_object_set_new(entry, "closed_gaps", compare_closed_gaps(baseline, results));
    g_autofree char *folder = g_build_filename(night->out, field(target, "name"), NULL);
    return report_write(folder, results, comparison, error);
}

static void announce(const Night *night, const char *name)
{
    fprintf(stderr, "Target %s\n", name);
    FILE *events = night->progress ? fopen(night->progress, "ae") : NULL;
    if (events) {
        json_auto_t *event = json_pack("{s:s, s:s}", "event", "target", "name", name);
        json_dumpf(event, events, 0);
        fputc('\n', events);
        fclose(events);
    }
}

static bool judge_target(const Night *night, const json_t *target, json_t *entry, json_t *briefs,
                         GError **error)
{
    const char *name = field(target, "name");
    announce(night, name);
    g_autofree char *lock = g_strconcat(name, ".lock", NULL),
                    *folder = g_build_filename(night->out, name, NULL);
    json_auto_t *results =
        night_lock(night, target, error)
            ? night_judge(night, target, lock, NULL, json_object_get(target, "selectors"), name, error)
            : NULL;
    g_autofree char *path = baseline_path(night->settings->state, name),
                    *lock_path = g_build_filename(night->out, lock, NULL);
    bool first = !g_file_test(path, G_FILE_TEST_EXISTS);
    json_auto_t *baseline = results && !first ? results_load(path, error) : NULL;
    if (!results || (!first && !baseline) || !briefs_write_verdicts(results, folder, error) ||
        (!first && !compare_with_baseline(night, target, baseline, results, entry, error)))
        return false;
    json_array_append_new(briefs, brief_of_run(results, name, name));
    g_autoptr(GString) totals = g_string_new(NULL);
    put_totals(totals, json_object_get(results, "clauses"));
    json_object_set_new(entry, "totals", json_string(totals->str));
    json_object_set_new(entry, "legacy_passes",
                        json_integer((json_int_t)results_legacy_passes(json_at(results, "clauses"))));
    if (json_is_true(json_object_get(entry, "baseline_kept")))
        return true;
    g_autofree char *text = file_read_text(lock_path, REQUIREMENTS_MAX_BYTES, error);
    return text && baseline_prepare(night->settings->state, name, results, text, baseline,
                                    json_at(entry, "comparison"), error);
}

static bool conclude(const Night *night, JobId id, const json_t *entries, const char *webhook, GError **error)
{
    json_auto_t *summary = json_pack("{s:i, s:i, s:O}", "format", 1, "exit", night_summary_exit_code(entries),
                                     "targets", entries);
    g_autofree char *text = night_summary_text(entries);
    print_plain(text);
    g_autofree char *json_path = g_build_filename(night->out, "summary.json", NULL);
    g_autofree char *text_path = g_build_filename(night->out, "summary.md", NULL);
    const char *state = night->settings->state;
    bool stored = json_write_file(json_path, summary, error) && file_write_text(text_path, text, error) &&
                  (!webhook || webhook_enqueue(state, id, text, summary, error));
    /* Only once the summary is safe, so that a night that is cut short loses no news. */
    EACH_ITEM (entry, stored ? entries : NULL)
        baseline_advance(state, field(entry, "name"));
    return stored && (!webhook || webhook_deliver(state, webhook, error));
}

ExitCode night_run(const Settings *settings, JobId id, const json_t *targets, const char *webhook, bool live)
{
    g_autofree char *out = ledger_path(settings->state, id, "out"),
                    *progress = g_build_filename(out, "progress.jsonl", NULL);
    Night night = {settings, out, live ? progress : NULL};
    int claim = ledger_claim(settings->state, "nightly.lock", true);
    json_auto_t *entries = json_array(), *briefs = json_array();
    EACH_ITEM (target, json_object_get(targets, "targets")) {
        baseline_drop_prepared(settings->state, field(target, "name"));
        g_autoptr(GError) error = NULL;
        json_t *entry = json_pack("{s:s}", "name", field(target, "name"));
        if (!judge_target(&night, target, entry, briefs, &error))
            json_object_set_new(entry, "error", json_text(error->message));
        json_array_append_new(entries, entry);
    }
    g_autoptr(GError) error = NULL;
    ExitCode code = night_summary_exit_code(entries);
    bool concluded = conclude(&night, id, entries, webhook ?: json_text_at(targets, "webhook"), &error);
    if (!briefs_save(settings->state, id, briefs, concluded ? &error : NULL) || !concluded) {
        error_report(error);
        code = code == EXIT_FINDINGS ? code : EXIT_TROUBLE;
    }
    close(claim);
    return code;
}
