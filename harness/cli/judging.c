#include "cli/judging.h"

#include "base/clock.h"
#include "base/files.h"
#include "judge/registry.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "run/run.h"
#include "run/subject.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    Judging *judging;
    json_t *facts;
} Sitting;

static void write_event(const Judging *judging, json_t *event)
{
    if (judging->events) {
        g_autofree char *line = json_compact(event);
        fprintf(judging->events, "%s\n", line);
        fflush(judging->events);
    }
    json_decref(event);
}

void judging_say(const char *line, void *data)
{
    Judging *judging = data;
    progress_phase(judging->progress, "%s", line);
    write_event(judging, json_pack("{s:s, s:o}", "event", "phase", "text", json_text(line)));
}

static void on_note(const char *line, void *data)
{
    judging_say(line, ((Sitting *)data)->judging);
}

static void on_cases(size_t done, size_t total, void *data)
{
    Judging *judging = ((Sitting *)data)->judging;
    progress_cases(judging->progress, done, total);
    if (done)
        return;
    json_t *ids = json_array(), *row;
    size_t index;
    json_array_foreach (judging->rows, index, row)
        json_array_append(ids, json_object_get(row, "id"));
    write_event(judging,
                json_pack("{s:s, s:I, s:o}", "event", "plan", "cases", (json_int_t)total, "clauses", ids));
}

static void on_clause(const char *clause, const json_t *records, void *data)
{
    Sitting *sitting = data;
    Judging *judging = sitting->judging;
    json_t *row = results_row(catalogue_find(judging->rows, clause), records, judging->gaps, sitting->facts);
    write_event(judging, json_pack("{s:s, s:o}", "event", "row", "row", row));
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Gives a descriptor that keeps other runs out until it is closed, or -1. */
static int claim_folder(Judging *judging, const char *folder, GError **error)
{
    if (!folder_make(folder, error))
        return -1;
    int claim = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (claim < 0) {
        fail_trouble(error, "%s: %s", folder, g_strerror(errno));
    } else if (flock(claim, LOCK_EX | LOCK_NB) != 0) {
        g_autofree char *note = g_strdup_printf("Waiting for another run that writes to %s", folder);
        judging_say(note, judging);
        flock(claim, LOCK_EX);
    }
    return claim;
}

/* A folder with no transcripts/ is not an earlier run's, and what it holds is the user's. */
static bool empty_folder(const char *folder, GError **error)
{
    static const char *const outputs[] = {"results.json",    "junit.xml",  "summary.md", "report.html",
                                          "comparison.json", "audit.json", "logs",       "transcripts"};
    if (!holds(folder, "transcripts") && (holds(folder, "pins.lock") || holds(folder, "logs")))
        return fail_input(error, "%s holds a pins.lock or logs that no run wrote; choose another --out",
                          folder);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        g_autofree char *path = g_build_filename(folder, outputs[i], NULL);
        tree_remove(path);
    }
    g_autofree char *transcripts = g_build_filename(folder, "transcripts", NULL);
    return folder_make(transcripts, error);
}

bool judging_empty_folder(Judging *judging, const char *folder, GError **error)
{
    int claim = claim_folder(judging, folder, error);
    if (claim < 0)
        return false;
    bool emptied = empty_folder(folder, error);
    close(claim);
    return emptied;
}

static bool is_unsteady(const json_t *item)
{
    return verdict_of(item) == VERDICT_ERROR || verdict_of(item) == VERDICT_UNSTABLE ||
           field_is(item, "status", "error");
}

bool judging_was_steady(const json_t *results)
{
    bool reached = false, unsteady = false;
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        reached |= row_was_judged(row) || verdict_of(row) == VERDICT_BLOCKED;
        unsteady |= is_unsteady(row);
        EACH_ITEM (item, json_object_get(row, "cases"))
            unsteady |= is_unsteady(item);
    }
    return reached && !unsteady;
}

static json_t *list_of(const char *const *texts, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_text(texts[i]));
    return list;
}

static json_t *facts_of(const Judging *j, const Lock *lock, const RunRequest *request, const char *saved_lock)
{
    g_autoptr(GDateTime) started = g_date_time_new_now_utc();
    g_autofree char *timestamp = g_date_time_format(started, "%FT%TZ");
    json_t *rerun = list_of((const char *[]){"--pins", saved_lock}, 2);
    json_auto_t *options = judging_rerun_options(j);
    json_array_extend(rerun, options);
    return json_pack(
        "{s:O, s:O*, s:o, s:s, s:o, s:s, s:b, s:s, s:s*, s:s*, s:o}", "pins", request->environment->pins,
        "skill_pins", request->skill_environment ? request->skill_environment->pins : NULL, "overrides",
        list_of((const char *const *)lock->overrides->pdata, lock->overrides->len), "started", timestamp,
        "selectors", list_of((const char *const *)j->selectors, g_strv_length(j->selectors)), "bridge",
        j->bridge, "strict", j->strict, "python", request->environment->python_version, "shard", j->shard,
        "tier", j->tier, "rerun_options", rerun);
}

/* With a subject, the rows that have no case for it are dropped from `rows`. */
static GPtrArray *suites_of(json_t *rows, const json_t *subject_plugins)
{
    GPtrArray *suites = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *clause = json_text_at(json_array_get(rows, i), "id");
        guint before = suites->len;
        if (subject_plugins)
            g_ptr_array_extend_and_steal(suites, subject_suites(clause, subject_plugins));
        else if (suite_find(clause))
            g_ptr_array_add(suites, (void *)suite_find(clause));
        if (subject_plugins && suites->len == before)
            json_array_remove(rows, i--);
        else if (subject_plugins) /* what binds authors can be judged once there is an author's work */
            json_object_del(json_array_get(rows, i), "exempt");
    }
    return suites;
}

static json_t *judge_into(Judging *j, const Lock *lock, const char *folder, RunRequest request,
                          GError **error)
{
    double started = clock_now();
    g_autoptr(GPtrArray) suites = suites_of(j->rows, request.subject_plugins);
    if (request.subject_plugins && !suites->len) {
        fail_trouble(error,
                     "no selected clause can exercise %s: it needs an entry point of a pipeline plugin, a "
                     "transformer or a skill",
                     j->subject_package);
        return NULL;
    }
    g_autofree char *saved_lock = g_build_filename(folder, "pins.lock", NULL);
    if (!empty_folder(folder, error) || !lock_save(lock, saved_lock, error))
        return NULL;
    json_auto_t *facts = facts_of(j, lock, &request, saved_lock);
    if (j->subject_package)
        json_object_set_new(facts, "subject", json_string(j->subject_package));
    RunOutcome outcome = {0};
    request.data = &(Sitting){j, facts};
    if (!run_suites(suites, &request, &outcome, error))
        return NULL;
    json_auto_t *records = outcome.records;
    j->records = j->audit ? json_incref(records) : NULL;
    json_object_update_new(facts, json_pack("{s:f, s:i, s:s}", "seconds",
                                            round((clock_now() - started) * 10) / 10, "boots", outcome.boots,
                                            "isolation", outcome.isolated ? "namespace" : "ports"));
    return results_build(j->rows, records, j->gaps, facts);
}

static Environment *prepare_skill_environment(const Judging *j, GError **error)
{
    g_autoptr(Lock) lock = lock_load(j->skill_pins, error);
    return lock ? environment_prepare(lock, j->tools, error) : NULL;
}

json_t *judging_run(Judging *j, const Lock *lock, const char *folder, GError **error)
{
    g_autoptr(Environment) skill_environment = NULL;
    if (j->skill_pins && !(skill_environment = prepare_skill_environment(j, error)))
        return NULL;
    g_autoptr(Environment) environment = environment_prepare(lock, j->tools, error);
    json_auto_t *plugins = NULL;
    if (environment && j->subject_package &&
        !(plugins = subject_plugins(environment, j->subject_package, error)))
        return NULL;
    int claim = environment ? claim_folder(j, folder, error) : -1;
    if (claim < 0)
        return NULL;
    RunRequest request = {.environment = environment,
                          .skill_environment = skill_environment,
                          .out = folder,
                          .config = j->config,
                          .commands = j->commands,
                          .fault = j->fault,
                          .subject_plugins = plugins,
                          .bridge_on = !g_str_equal(j->bridge, "off"),
                          .bridge_off = !g_str_equal(j->bridge, "on"),
                          .alone = j->alone,
                          .audit = j->audit,
                          .preload = !j->no_preload,
                          .jobs = j->jobs,
                          .repeat = j->repeat,
                          .shuffle_seed = j->shuffle ? &j->seed : NULL,
                          .time_scale = j->time_scale,
                          .on_note = on_note,
                          .on_cases = on_cases,
                          .on_clause = j->events ? on_clause : NULL};
    json_t *results = judge_into(j, lock, folder, request, error);
    close(claim);
    return results;
}
