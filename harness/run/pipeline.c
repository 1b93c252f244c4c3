#include "run/pipeline.h"

#include "base/clock.h"
#include "base/files.h"
#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "monitor/monitor.h"
#include "ovos/legacy_needs.h"
#include "run/openings.h"
#include "run/out_folder.h"
#include "run/reach.h"
#include "run/replacements.h"
#include "run/skills.h"
#include "run/watching.h"

#include <math.h>

#define INSTALLS "SKILL/1/installs"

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
        json_pack("{s:O, s:O*, s:[], s:s, s:s, s:o*, s:o}", "pins", request->environment->pins, "skill_pins",
                  request->skill_environment ? request->skill_environment->pins : NULL, "overrides",
                  "started", timestamp, "python", request->environment->python_version, "matchers",
                  skills_matchers(request->subject_plugins), "workarounds", workarounds_listed());
    EACH_OF (const char, override, lock->overrides)
        json_array_append_new(json_at(facts, "overrides"), json_text(override));
    g_autoptr(GString) names = g_string_new(NULL);
    EACH_MEMBER (package, folder, pipeline->subjects ? (json_t *)pipeline->subjects->packages : NULL)
        g_string_append_printf(names, "%s%s", names->len ? " " : "", package);
    if (pipeline->subjects)
        json_object_set_new(facts, "subject", json_text(names->str));
    json_object_set_new(facts, "replaced", replacements_by_package(request->commands));
    json_object_update(facts, (json_t *)pipeline->facts);
    return facts;
}

/* With a subject, the rows that have no case for it are dropped from `rows`. */
static GPtrArray *suites_of(json_t *rows, const json_t *subject_plugins, bool is_fleet)
{
    GPtrArray *suites = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *clause = json_text_at(json_array_get(rows, i), "id");
        guint before = suites->len;
        if (subject_plugins)
            g_ptr_array_extend_and_steal(suites, subject_suites(clause, subject_plugins));
        else if (suite_find(clause))
            g_ptr_array_add(suites, (void *)suite_find(clause));
        if (subject_plugins && suites->len == before && !monitor_find(clause) &&
            !(is_fleet && g_str_equal(clause, INSTALLS)))
            json_array_remove(rows, i--);
        else if (subject_plugins) /* what binds authors can be judged once there is an author's work */
            json_object_del(json_array_get(rows, i), "exempt");
    }
    return suites;
}

/* Adds the base's stacks that stand for this run's, and counts the cases. */
static void add_reused(json_t *results, const json_t *base, const Reach *reach)
{
    EACH_ITEM (stack, reach->stacks) {
        json_t *copy = json_copy(stack);
        json_object_set_new(copy, "reused", json_true());
        json_array_append_new(json_at(results, "stacks"), copy);
        g_auto(GStrv) ids = g_strsplit(field(stack, "shapes"), " ", -1);
        for (char **id = ids; *id; id++)
            json_object_set(json_at(results, "shapes"), *id, json_object_get(json_at(base, "shapes"), *id));
    }
    int counts[2] = {0};
    EACH_ITEM (row, json_object_get(results, "clauses"))
        EACH_ITEM (item, json_object_get(row, "cases"))
            counts[json_is_true(json_object_get(item, "reused"))]++;
    json_object_set_new(results, "reach", json_pack("{s:i, s:i}", "judged", counts[0], "reused", counts[1]));
}

/* {an installed package's folder: the checkout's own}. A skill's package is often the checkout's top. */
static json_t *own_folders(const Environment *environment, const json_t *checkouts)
{
    json_t *folders = json_object();
    EACH_MEMBER (module, digest, environment->contents) {
        g_autofree char *installed = g_build_filename(environment->site_packages, module, "/", NULL);
        g_autofree char *start = g_build_filename(installed, "__init__.py", NULL),
                        *text = file_head(start, 4096);
        EACH_ITEM (checkout, *module && text ? checkouts : NULL) {
            for (const char *const *place = NAMES(".", "src", ""); *place; place++) {
                g_autofree char *inner =
                    g_build_filename(field(checkout, ""), *place, **place ? module : NULL, NULL);
                g_autofree char *own = g_canonicalize_filename(inner, NULL),
                                *path = g_build_filename(own, "__init__.py", NULL);
                g_autofree char *own_text = file_head(path, 4096);
                if (g_strcmp0(text, own_text) == 0 && (**place || *text))
                    json_object_set_new(folders, installed, json_sprintf("%s/", own));
            }
        }
    }
    return folders;
}

/* That row is judged before there is any stack. */
static void add_installations(GPtrArray *records, const Subjects *subjects)
{
    static const char label[] = "it installs beside the stack";
    EACH_MEMBER (package, folder, subjects->packages) {
        Record *record = record_new(INSTALLS, package, NULL, 0);
        g_ptr_array_add(record->held, (void *)label);
        g_ptr_array_add(records, record);
    }
    EACH_MEMBER (package, why, subjects->rejected) {
        Record *record = record_new(INSTALLS, package, NULL, 0);
        g_autofree char *headline = g_strndup(field(why, ""), strcspn(field(why, ""), ":;\n"));
        const char *seen = strstr(field(why, ""), "unknown package") ? "the index has no such release"
                           : strcasestr(field(why, ""), "build")     ? "it does not build"
                                                                     : headline;
        record_add_finding(record,
                           (Finding){label, seen, "a release that fits the lock, and builds",
                                     .sent = json_array(), json_array(), NO_FRAME, .package = package});
        record->traceback = record_keep(record, field(why, ""));
        g_ptr_array_add(records, record);
    }
}

static json_t *rows_with_records(const json_t *rows, const GPtrArray *records)
{
    json_auto_t *clauses = json_object();
    EACH_OF (const Record, record, records)
        json_object_set_new(clauses, record->clause, json_true());
    json_t *kept = json_array();
    EACH_ITEM (row, rows)
        if (json_object_get(clauses, field(row, "id")))
            json_array_append(kept, row);
    return kept;
}

static json_t *judge_into_folder(const Pipeline *pipeline, const Lock *lock, RunRequest request,
                                 GError **error)
{
    double started = clock_now();
    const json_t *rejected = pipeline->subjects ? pipeline->subjects->rejected : NULL;
    g_autoptr(GPtrArray) suites = suites_of(pipeline->rows, request.subject_plugins, rejected);
    if (pipeline->subjects && !suites->len && !catalogue_find(pipeline->rows, INSTALLS)) {
        fail_trouble(error, "no selected clause can exercise %s",
                     json_object_iter_key(json_object_iter((json_t *)pipeline->subjects->packages))
                         ?: "the fleet");
        return NULL;
    }
    if (!out_folder_begin(request.out, lock, error))
        return NULL;
    json_auto_t *facts = facts_of(pipeline, lock, &request), *races = gaps_race_sites(pipeline->gaps);
    request.races = races;
    request.on_clause = pipeline->on_row ? on_clause : NULL;
    request.clause_data = &(RowWatch){pipeline, facts};
    /* A subject's cases are named for it, and a second lock or a command is more than the base has told of.
     */
    bool all = pipeline->all || request.subject_plugins || request.skill_environment ||
               json_object_size(request.commands);
    g_auto(Reach) reach =
        pipeline->base ? reach_of_change(pipeline->base, request.environment, all) : (Reach){0};
    request.reused = reach.reused;
    request.fresh |= request.preload ? reach.fresh : 0;
    json_auto_t *debug = pipeline->checkouts ? own_folders(request.environment, pipeline->checkouts) : NULL;
    request.debug = debug;
    json_auto_t *stacks = json_array(), *shapes = json_object(), *fresh_boots = json_object();
    RunOutcome outcome = {.stacks = stacks, .shapes = shapes, .fresh_boots = fresh_boots};
    if (!run_suites(suites, &request, &outcome, error))
        return NULL;
    g_autoptr(GPtrArray) records = outcome.records;
    if (rejected && catalogue_find(pipeline->rows, INSTALLS))
        add_installations(records, pipeline->subjects);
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
    json_auto_t *unjudged = json_at(facts, "shard") ? NULL : replacements_unjudged(records);
    EACH_ITEM (name, unjudged) {
        g_autofree char *sentence = g_strdup_printf("Every case of %s is absent", json_string_value(name));
        request.on_note(sentence, request.data);
        json_array_append_new(list_at(facts, "warnings"), json_string(sentence));
        json_array_append(list_at(facts, "unjudged_replacements"), name);
    }
    items_sort(stacks, NAMES("name"));
    json_auto_t *heard = json_copy(stacks);
    json_array_extend(heard, reach.stacks);
    if (!request.audit && !request.only)
        watching_add_records(records, heard, pipeline->rows, request.subject_plugins);
    replacements_mark_monitors(records, request.commands);
    json_auto_t *rows =
        request.subject_plugins ? rows_with_records(pipeline->rows, records) : json_incref(pipeline->rows);
    json_t *results = results_build(rows, records, pipeline->gaps, facts);
    json_object_update_new(results, json_pack("{s:O, s:O, s:O, s:O*}", "contents",
                                              request.environment->contents, "stacks", stacks, "shapes",
                                              shapes, "fresh_boots", request.fresh ? fresh_boots : NULL));
    if (pipeline->base)
        add_reused(results, pipeline->base, &reach);
    legacy_needs_add(results);
    return results;
}

static Environment *prepare_skill_environment(const Pipeline *pipeline, GError **error)
{
    g_autoptr(Lock) lock = lock_load(pipeline->skill_pins, error);
    return lock ? environment_prepare(lock, pipeline->tools, error) : NULL;
}

/* A fleet's file may name libraries too. A package that was named by itself must be judged. */
static json_t *prepare_subjects(const Pipeline *pipeline, const Environment *environment, GError **error)
{
    const Subjects *subjects = pipeline->subjects;
    json_auto_t *plugins = subject_plugins(environment, subjects, error);
    for (size_t i = json_array_size(plugins); subjects->rejected && i-- > 0;)
        if (!subject_is_skill(json_array_get(plugins, i)) &&
            !json_object_get(subjects->named, field(json_array_get(plugins, i), "package")))
            json_array_remove(plugins, i);
    EACH_MEMBER (package, folder, plugins ? (json_t *)subjects->packages : NULL) {
        g_autofree char *unjudged = subject_unjudged(package, plugins);
        if (unjudged && json_object_get(subjects->named, package)) {
            fail_trouble(error, "%s", unjudged);
            return NULL;
        }
        if (unjudged)
            toolchain_say(pipeline->tools, "%s has no entry point of a skill, so it is only installed",
                          package);
    }
    return plugins && skills_prepare(plugins, subjects, environment, pipeline->tools,
                                     pipeline->request.config, error)
               ? json_incref(plugins)
               : NULL;
}

json_t *pipeline_run(const Pipeline *pipeline, const Lock *lock, GError **error)
{
    g_autoptr(Environment) skill_environment = NULL;
    if (pipeline->skill_pins && !(skill_environment = prepare_skill_environment(pipeline, error)))
        return NULL;
    g_autoptr(Environment) environment = environment_prepare(lock, pipeline->tools, error);
    json_auto_t *plugins = NULL;
    if (!environment || (pipeline->subjects && !(plugins = prepare_subjects(pipeline, environment, error))))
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
