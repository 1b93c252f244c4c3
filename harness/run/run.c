#include "run/run.h"

#include "judge/court.h"
#include "run/pool.h"
#include "run/subject.h"

static const char *lacking_package(const PlannedCase *planned, const RunRequest *request)
{
    for (const Service *const *each = service_table; *each; each++) {
        const Service *service = *each;
        const Environment *environment = service->bit == SKILLS
                                             ? request->skill_environment ?: request->environment
                                             : request->environment;
        if (planned->info.needs & service->bit && !json_object_get(request->commands, service->name) &&
            !environment_holds(environment, service->package))
            return service->package;
    }
    g_auto(GStrv) packages = g_strsplit(planned->subject ? "" : planned->info.packages, " ", -1);
    for (char **package = packages; *package; package++)
        if (**package && !environment_holds(request->environment, *package))
            return g_intern_string(*package);
    return NULL;
}

static void planned_case_free(void *data)
{
    json_decref(((PlannedCase *)data)->record);
    g_free(data);
}

static void plan_case(GPtrArray *cases, PlannedCase model, const RunRequest *request)
{
    for (int bridge = request->bridge_on; bridge >= !request->bridge_off; bridge--) {
        model.bridge = bridge;
        for (model.repeat = 0; model.repeat < request->repeat; model.repeat++)
            g_ptr_array_add(cases, g_memdup2(&model, sizeof model));
    }
}

static void plan_suite(GPtrArray *cases, const Suite *suite, const RunRequest *request)
{
    for (size_t index = 0; index < suite_case_count(suite); index++) {
        PlannedCase model = {.suite = suite, .index = index, .info = suite_case_info(suite, index)};
        model.info.alone |= request->alone;
        if (!request->subject_plugins)
            plan_case(cases, model, request);
        for (size_t i = 0; (model.subject = json_array_get(request->subject_plugins, i)); i++)
            if (subject_case_applies(&model.info, model.subject))
                plan_case(cases, model, request);
    }
}

typedef struct {
    const RunRequest *request;
    GPtrArray *cases;
    size_t done;
} Tally;

static void report_clause_if_whole(const Tally *tally, const Suite *suite)
{
    json_auto_t *records = json_array();
    for (guint i = 0; i < tally->cases->len; i++) {
        const PlannedCase *planned = tally->cases->pdata[i];
        if (!g_str_equal(planned->suite->clause, suite->clause))
            continue;
        if (!planned->record)
            return;
        json_array_append(records, planned->record);
    }
    tally->request->on_clause(suite->clause, records, tally->request->data);
}

static void on_record(PlannedCase *planned, json_t *record, void *data)
{
    Tally *tally = data;
    json_object_set_new(record, "bridge", json_string(planned->bridge ? "on" : "off"));
    if (planned->subject)
        subject_label_record(record, &planned->info, planned->subject);
    if (planned->repeat)
        json_object_del(record, "frames");
    planned->record = record;
    tally->request->on_cases(++tally->done, tally->cases->len, tally->request->data);
    if (tally->request->on_clause)
        report_clause_if_whole(tally, planned->suite);
}

/* Gives the others, borrowed. */
static GPtrArray *record_absent_cases(Tally *tally)
{
    GPtrArray *present = g_ptr_array_new();
    for (guint i = 0; i < tally->cases->len; i++) {
        PlannedCase *planned = tally->cases->pdata[i];
        const char *package = lacking_package(planned, tally->request);
        g_autofree char *reason =
            package ? g_strdup_printf("the lock has no %s; `ovos-conform lock %s` adds it", package, package)
                    : NULL;
        if (reason)
            on_record(planned, case_record_new(planned->suite, planned->index, "absent", reason), tally);
        else
            g_ptr_array_add(present, planned);
    }
    return present;
}

bool run_suites(GPtrArray *suites, const RunRequest *request, RunOutcome *outcome, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(planned_case_free);
    for (guint i = 0; i < suites->len; i++)
        plan_suite(cases, suites->pdata[i], request);
    Tally tally = {request, cases, 0};
    request->on_cases(0, cases->len, request->data);
    g_autoptr(GPtrArray) present = record_absent_cases(&tally);

    /* Most of a stack's life is waiting. */
    int jobs = request->jobs ?: 3 * (int)g_get_num_processors();
    g_autoptr(GRand) shuffle = request->shuffle_seed ? g_rand_new_with_seed(*request->shuffle_seed) : NULL;
    g_autoptr(GPtrArray) batches = plan_batches(present, jobs, shuffle);
    if (!pool_run(batches, request, jobs, on_record, &tally, outcome, error))
        return false;

    outcome->records = json_array();
    for (guint i = 0; i < cases->len; i++)
        json_array_append(outcome->records, ((PlannedCase *)cases->pdata[i])->record);
    return true;
}
