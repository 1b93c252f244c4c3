#include "run/run.h"

#include "judge/judge.h"
#include "matrix/results.h"
#include "ovos/services.h"
#include "run/pool.h"
#include "run/replacements.h"
#include "run/subject.h"

#define MOST_STACKS_PER_CORE 7

static const char *lacking_package(const PlannedCase *planned, const RunRequest *request)
{
    for (const Service *const *each = service_table; *each; each++) {
        const Service *service = *each;
        const Environment *environment = service->bit & SKILL_SERVICES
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

char *run_case_key(const char *clause, const char *name, bool bridge)
{
    return g_strjoin(" ", clause, name, bridge ? "on" : "off", NULL);
}

static const json_t *entry_for(const json_t *table, const PlannedCase *planned)
{
    g_autofree char *key =
        table ? run_case_key(planned->suite->clause, planned->info.name, planned->bridge) : NULL;
    return key ? json_object_get(table, key) : NULL;
}

static void plan_case(GPtrArray *cases, PlannedCase model, const RunRequest *request)
{
    for (int bridge = request->bridge_on; bridge >= !request->bridge_off; bridge--) {
        model.bridge = bridge;
        if (request->only && !model.subject && !entry_for(request->only, &model))
            continue;
        for (model.repeat = 0; model.repeat < request->repeat; model.repeat++)
            g_ptr_array_add(cases, g_memdup2(&model, sizeof model));
    }
}

static void plan_suite(GPtrArray *cases, const Suite *suite, const RunRequest *request)
{
    for (size_t index = 0; index < suite_case_count(suite); index++) {
        PlannedCase model = {.suite = suite, .index = index, .info = case_needs(suite, index)};
        model.info.alone |= request->alone;
        if (!request->subject_plugins)
            plan_case(cases, model, request);
        for (size_t i = 0; (model.subject = json_array_get(request->subject_plugins, i)); i++)
            if (subject_case_applies(&model.info, model.subject))
                plan_case(cases, model, request);
    }
}

typedef struct {
    GPtrArray *records;
    size_t awaited;
} ClauseTally;

typedef struct {
    const RunRequest *request;
    GPtrArray *cases;
    GHashTable *clauses; /* of ClauseTally, by id */
    size_t done;
} Tally;

static void clause_tally_free(void *data)
{
    g_clear_pointer(&((ClauseTally *)data)->records, g_ptr_array_unref);
    g_free(data);
}

static GHashTable *tally_clauses(const GPtrArray *cases)
{
    GHashTable *clauses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, clause_tally_free);
    for (guint i = 0; i < cases->len; i++) {
        char *id = (char *)((const PlannedCase *)cases->pdata[i])->suite->clause;
        if (!g_hash_table_contains(clauses, id))
            g_hash_table_insert(clauses, id,
                                g_memdup2(&(ClauseTally){record_list_new(), 0}, sizeof(ClauseTally)));
        ((ClauseTally *)g_hash_table_lookup(clauses, id))->awaited++;
    }
    return clauses;
}

static void on_record(PlannedCase *planned, Record *record, void *data)
{
    Tally *tally = data;
    const RunRequest *request = tally->request;
    record->bridge = planned->bridge;
    replacements_mark(record, request->commands, planned->info.needs);
    ClauseTally *clause = g_hash_table_lookup(tally->clauses, planned->suite->clause);
    if (planned->subject)
        subject_fold_record(clause->records, record, &planned->info, planned->subject);
    else
        results_fold(clause->records, record);
    planned->done = true;
    request->on_cases(++tally->done, tally->cases->len, request->data);
    if (--clause->awaited == 0 && request->on_clause)
        request->on_clause(planned->suite->clause, clause->records, request->clause_data);
}

/* Those that are absent or reused. Gives the others, borrowed. */
static GPtrArray *record_settled_cases(Tally *tally)
{
    GPtrArray *present = g_ptr_array_new();
    for (guint i = 0; i < tally->cases->len; i++) {
        PlannedCase *planned = tally->cases->pdata[i];
        const char *package = lacking_package(planned, tally->request);
        g_autofree char *reason =
            package ? g_strdup_printf("the lock has no %s; `ovos-conform lock %s` adds it", package, package)
                    : NULL;
        const json_t *known = reason ? NULL : entry_for(tally->request->reused, planned);
        Record *reused = known ? results_record(json_at(known, "0"), json_at(known, "1")) : NULL;
        if (reused) {
            reused->reused = true;
            on_record(planned, reused, tally);
        } else if (reason) {
            on_record(planned,
                      record_end(record_for_case(planned->suite, planned->index), STATUS_ABSENT, reason),
                      tally);
        } else {
            g_ptr_array_add(present, planned);
        }
    }
    return present;
}

bool run_suites(GPtrArray *suites, const RunRequest *request, RunOutcome *outcome, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < suites->len; i++)
        plan_suite(cases, suites->pdata[i], request);
    g_autoptr(GHashTable) clauses = tally_clauses(cases);
    Tally tally = {request, cases, clauses, 0};
    request->on_cases(0, cases->len, request->data);
    g_autoptr(GPtrArray) present = record_settled_cases(&tally);

    int jobs = request->jobs ?: MOST_STACKS_PER_CORE * (int)g_get_num_processors();
    g_autoptr(GRand) shuffle = request->shuffle_seed ? g_rand_new_with_seed(*request->shuffle_seed) : NULL;
    g_autoptr(GPtrArray) batches = plan_batches(present, jobs, shuffle);
    plan_fresh_boots(batches, request->fresh);
    if (!pool_run(batches, request, jobs, on_record, &tally, outcome, error))
        return false;

    outcome->records = record_list_new();
    g_autoptr(GList) tallies = g_hash_table_get_values(clauses);
    for (GList *link = tallies; link; link = link->next)
        g_ptr_array_extend_and_steal(outcome->records,
                                     g_steal_pointer(&((ClauseTally *)link->data)->records));
    return true;
}
