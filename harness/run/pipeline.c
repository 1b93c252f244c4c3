#include "run/pipeline.h"

#include "base/clock.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "run/openings.h"
#include "run/out_folder.h"
#include "run/subject.h"

#include <math.h>

typedef struct {
    const Pipeline *pipeline;
    const json_t *facts;
} RowWatch;

static void on_clause(const char *clause, const GPtrArray *records, void *data)
{
    const Pipeline *pipeline = ((RowWatch *)data)->pipeline;
    const json_t *row = catalogue_find(pipeline->rows, clause);
    pipeline->on_row(results_row(row, records, pipeline->gaps, ((RowWatch *)data)->facts),
                     pipeline->request.data);
}

static json_t *facts_of(const Pipeline *pipeline, const Lock *lock, const RunRequest *request)
{
    g_autoptr(GDateTime) started = g_date_time_new_now_utc();
    g_autofree char *timestamp = g_date_time_format(started, "%FT%TZ");
    json_t *facts =
        json_pack("{s:O, s:O*, s:[], s:s, s:s, s:s*, s:o}", "pins", request->environment->pins, "skill_pins",
                  request->skill_environment ? request->skill_environment->pins : NULL, "overrides",
                  "started", timestamp, "python", request->environment->python_version, "subject",
                  pipeline->subject_package, "workarounds", workarounds_listed());
    EACH_OF (const char, override, lock->overrides)
        json_array_append_new(json_at(facts, "overrides"), json_text(override));
    json_object_update(facts, (json_t *)pipeline->facts);
    return facts;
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

static json_t *judge_into_folder(const Pipeline *pipeline, const Lock *lock, RunRequest request,
                                 GError **error)
{
    double started = clock_now();
    g_autoptr(GPtrArray) suites = suites_of(pipeline->rows, request.subject_plugins);
    if (request.subject_plugins && !suites->len) {
        fail_trouble(error,
                     "no selected clause can exercise %s: it needs an entry point of a pipeline plugin, a "
                     "transformer or a skill",
                     pipeline->subject_package);
        return NULL;
    }
    if (!out_folder_begin(request.out, lock, error))
        return NULL;
    json_auto_t *facts = facts_of(pipeline, lock, &request), *races = gaps_race_sites(pipeline->gaps);
    request.races = races;
    request.on_clause = pipeline->on_row ? on_clause : NULL;
    request.clause_data = &(RowWatch){pipeline, facts};
    RunOutcome outcome = {0};
    if (!run_suites(suites, &request, &outcome, error))
        return NULL;
    g_autoptr(GPtrArray) records = outcome.records;
    if (pipeline->on_records)
        pipeline->on_records(records, request.data);
    json_object_update_new(facts, json_pack("{s:f, s:i, s:s, s:o}", "seconds",
                                            round((clock_now() - started) * 10) / 10, "boots", outcome.boots,
                                            "isolation", request.means.network ? "namespace" : "ports",
                                            "sandbox", means_describe(request.means)));
    json_auto_t *missed = means_protect_files(request.means) ? openings_missed(&request, records) : NULL;
    EACH_ITEM (sentence, missed) {
        request.on_note(json_string_value(sentence), request.data);
        json_array_append(list_at(facts, "warnings"), sentence);
    }
    return results_build(pipeline->rows, records, pipeline->gaps, facts);
}

static Environment *prepare_skill_environment(const Pipeline *pipeline, GError **error)
{
    g_autoptr(Lock) lock = lock_load(pipeline->skill_pins, error);
    return lock ? environment_prepare(lock, pipeline->tools, error) : NULL;
}

json_t *pipeline_run(const Pipeline *pipeline, const Lock *lock, GError **error)
{
    g_autoptr(Environment) skill_environment = NULL;
    if (pipeline->skill_pins && !(skill_environment = prepare_skill_environment(pipeline, error)))
        return NULL;
    g_autoptr(Environment) environment = environment_prepare(lock, pipeline->tools, error);
    json_auto_t *plugins = NULL;
    if (!environment || (pipeline->subject_package &&
                         !(plugins = subject_plugins(environment, pipeline->subject_package, error))))
        return NULL;
    RunRequest request = pipeline->request;
    request.environment = environment;
    request.skill_environment = skill_environment;
    request.subject_plugins = plugins;
    request.means = pipeline->tools->means;
    json_auto_t *readable = openings_for_services(pipeline->tools, &request);
    request.readable = readable;
    json_auto_t *command_readable = openings_for_commands(&request);
    request.command_readable = command_readable;
    return judge_into_folder(pipeline, lock, request, error);
}
