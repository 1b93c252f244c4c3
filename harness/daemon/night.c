#include "daemon/night.h"

#include "base/files.h"
#include "daemon/blame.h"
#include "daemon/briefs.h"
#include "daemon/night_summary.h"
#include "matrix/compare.h"
#include "pins/requirement.h"
#include "report/report.h"
#include "report/text.h"

#include <unistd.h>

/* A baseline is a results file with no frames, and with its lock's text, so that one rename replaces both. */
static char *baseline_path(const Night *night, const char *name)
{
    return g_strdup_printf("%s/baselines/%s.json", night->settings->state, name);
}

static char *next_baseline_path(const Night *night, const char *name)
{
    return g_strdup_printf("%s/baselines/%s.next", night->settings->state, name);
}

static bool write_next_baseline(const Night *night, const char *name, json_t *results, GError **error)
{
    EACH_ITEM (row, json_object_get(results, "clauses"))
        EACH_ITEM (item, json_object_get(row, "cases"))
            json_object_del(item, "frames");
    g_autofree char *lock_path = g_strdup_printf("%s/%s.lock", night->out, name);
    g_autofree char *lock = file_read_text(lock_path, REQUIREMENTS_MAX_BYTES, error),
                    *path = next_baseline_path(night, name);
    return lock && json_object_set_new(results, "lock", json_string(lock)) == 0 &&
           json_write_file(path, results, error);
}

/* A run that could not judge what the baseline did would forget what was known of those rows. */
static bool forgets(const json_t *baseline, const json_t *comparison)
{
    json_auto_t *itself = compare_results(baseline, baseline);
    EACH_ITEM (change, json_object_get(comparison, "unjudged"))
        if (!field_is(change, "from", "new") &&
            !item_like(json_object_get(itself, "unjudged"), change, NAMES("id")))
            return true;
    return false;
}

static bool compare_with_baseline(const Night *night, const json_t *target, const json_t *results,
                                  json_t *entry, GError **error)
{
    g_autofree char *path = baseline_path(night, field(target, "name"));
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_auto_t *baseline = results_load(path, error);
    if (!baseline)
        return false;
    json_t *comparison = compare_results(baseline, results);
    if (field_size(comparison, "worse"))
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
    if (!results || !briefs_write_verdicts(results, folder, error) ||
        !compare_with_baseline(night, target, results, entry, error))
        return false;
    json_array_append_new(briefs, brief_of_run(results, name, name));
    g_autoptr(GString) totals = g_string_new(NULL);
    put_totals(totals, json_object_get(results, "clauses"));
    json_object_set_new(entry, "totals", json_string(totals->str));
    return json_is_true(json_object_get(entry, "baseline_kept")) ||
           write_next_baseline(night, name, results, error);
}

/* Only once the summary is safe, so that a night that is cut short loses no regression. */
static void advance_baselines(const Night *night, const json_t *entries)
{
    EACH_ITEM (entry, entries) {
        g_autofree char *next = next_baseline_path(night, field(entry, "name"));
        g_autofree char *path = baseline_path(night, field(entry, "name"));
        rename(next, path);
    }
}

static bool conclude(const Night *night, const json_t *entries, const char *webhook, GError **error)
{
    json_auto_t *summary = json_pack("{s:i, s:i, s:O}", "format", 1, "exit", night_summary_exit_code(entries),
                                     "targets", entries);
    g_autofree char *text = night_summary_text(entries);
    print_plain(text);
    g_autofree char *json_path = g_build_filename(night->out, "summary.json", NULL);
    g_autofree char *text_path = g_build_filename(night->out, "summary.md", NULL);
    bool stored = json_write_file(json_path, summary, error) && file_write_text(text_path, text, error);
    bool delivered = !webhook || night_summary_deliver(webhook, text, summary, stored ? error : NULL);
    if (stored)
        advance_baselines(night, entries);
    return stored && delivered;
}

ExitCode night_run(const Settings *settings, JobId id, const json_t *targets, const char *webhook, bool live)
{
    g_autofree char *out = ledger_path(settings->state, id, "out"),
                    *progress = g_build_filename(out, "progress.jsonl", NULL);
    Night night = {settings, out, live ? progress : NULL};
    int claim = ledger_claim(settings->state, "nightly.lock", true);
    json_auto_t *entries = json_array(), *briefs = json_array();
    EACH_ITEM (target, json_object_get(targets, "targets")) {
        g_autofree char *left_over = next_baseline_path(&night, field(target, "name"));
        tree_remove(left_over);
        g_autoptr(GError) error = NULL;
        json_t *entry = json_pack("{s:s}", "name", field(target, "name"));
        if (!judge_target(&night, target, entry, briefs, &error))
            json_object_set_new(entry, "error", json_text(error->message));
        json_array_append_new(entries, entry);
    }
    g_autoptr(GError) error = NULL;
    ExitCode code = night_summary_exit_code(entries);
    bool concluded = conclude(&night, entries, webhook ?: json_text_at(targets, "webhook"), &error);
    if (!briefs_save(settings->state, id, briefs, concluded ? &error : NULL) || !concluded) {
        error_report(error);
        code = code == EXIT_FINDINGS ? code : EXIT_TROUBLE;
    }
    close(claim);
    return code;
}
