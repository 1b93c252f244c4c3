#include "cli/judging.h"

#include "audit/summary.h"
#include "base/files.h"
#include "matrix/fields.h"
#include "matrix/results.h"
#include "pins/pin.h"
#include "run/out_folder.h"
#include "run/pipeline.h"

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

static void on_cases(size_t done, size_t total, void *data)
{
    Judging *judging = data;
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

static void on_row(json_t *row, void *judging)
{
    write_event(judging, json_pack("{s:s, s:o}", "event", "row", "row", row));
}

static void on_audited(const GPtrArray *records, void *data)
{
    Judging *judging = data;
    judging->audit_summary = audit_summary(records, judging->audit_reasons);
}

static bool is_replaced(const char *input, const char *folder)
{
    g_autofree char *results = g_build_filename(folder, "results.json", NULL);
    g_autofree char *lock = g_build_filename(folder, LOCK_FILE, NULL);
    return input &&
           (file_is_same(input, folder) || file_is_same(input, results) || file_is_same(input, lock));
}

bool judging_claim(Judging *j, const char *input, GError **error)
{
    while (is_replaced(input, j->out) || is_replaced(j->skill_pins, j->out)) {
        g_autofree char *outer = j->out;
        j->out = g_build_filename(outer, "latest", NULL);
        toolchain_say(j->tools, "%s holds an input of this command, so the reports go to %s", outer, j->out);
    }
    bool is_new = !g_file_test(j->out, G_FILE_TEST_EXISTS);
    g_autofree char *ignore = g_build_filename(j->out, ".gitignore", NULL);
    if ((j->claim = out_folder_claim(j->out, judging_say, j, error)) < 0 ||
        !out_folder_check(j->out, error) || (is_new && !file_write_text(ignore, "*\n", error)))
        return false;
    out_folder_set_reports_aside(j->out);
    return true;
}

/* Only a view keeps the preloader, which imports from the environment, out of the machine's network. */
static bool may_preload(const Judging *j, const Lock *lock)
{
    g_autofree char *locked = lock_digest(j->start), *judged = lock_digest(lock);
    bool foreign = !g_str_equal(locked, judged);
    EACH_OF (const Requirement, entry, lock->entries)
        foreign |= entry->url != NULL;
    return !j->no_preload && (j->tools->means.view || j->tools->no_sandbox || !foreign);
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

static json_t *facts_of(const Judging *j, const char *folder)
{
    g_autofree char *saved_lock = g_build_filename(folder, LOCK_FILE, NULL);
    json_t *rerun = json_pack("[s, o]", "--pins", json_text(saved_lock)), *selectors = json_array();
    json_auto_t *options = judging_rerun_options(j);
    json_array_extend(rerun, options);
    for (char **selector = j->selectors; *selector; selector++)
        json_array_append_new(selectors, json_text(*selector));
    return json_pack("{s:o, s:O*, s:s, s:b, s:s*, s:s*, s:o}", "selectors", selectors, "package", j->packages,
                     "bridge", j->bridge, "strict", j->strict, "shard", j->shard, "tier", j->tier,
                     "rerun_options", rerun);
}

static json_t *checkouts_of(const Judging *j)
{
    json_t *folders = json_array();
    g_autoptr(GPtrArray) pins = pins_parse((const char *const *)j->with, NULL);
    g_ptr_array_extend_and_steal(pins, pins_parse((const char *const *)j->subjects, NULL));
    EACH_OF (const Pin, pin, pins)
        if (pin->folder)
            json_array_append_new(folders, json_text(pin->folder));
    return folders;
}

static void count_nothing(G_GNUC_UNUSED size_t done, G_GNUC_UNUSED size_t total, G_GNUC_UNUSED void *data)
{
}

json_t *judging_run(Judging *j, const Lock *given, const char *folder, const Extras *extras, GError **error)
{
    static const Extras none;
    extras = extras ?: &none;
    json_auto_t *packages = json_copy(j->subject_packages), *rejected = j->fleet ? json_object() : NULL;
    g_autoptr(Lock) lock =
        j->fleet ? fleet_add(j->fleet, given, j->tools, packages, rejected, error) : lock_copy(given);
    if (!lock)
        return NULL;
    json_object_update(packages, j->subject_packages);
    Subjects subjects = {packages, j->subject_packages, rejected, (const char *const *)j->langs, j->golden};
    json_auto_t *facts = facts_of(j, folder), *checkouts = j->debug ? checkouts_of(j) : NULL;
    Pipeline pipeline = {.tools = j->tools,
                         .skill_pins = j->skill_pins,
                         .subjects = j->subjects || j->fleet ? &subjects : NULL,
                         .rows = j->rows,
                         .gaps = j->gaps,
                         .facts = facts,
                         .base = extras->base,
                         .all = extras->all,
                         .checkouts = checkouts,
                         .on_row = j->events && !extras->only ? on_row : NULL,
                         .on_records = j->audit_reasons ? on_audited : NULL,
                         .request = {.out = folder,
                                     .config = j->config,
                                     .commands = j->commands,
                                     .fault = j->fault,
                                     .bridge_on = !g_str_equal(j->bridge, "off"),
                                     .bridge_off = !g_str_equal(j->bridge, "on"),
                                     .only = extras->only,
                                     .fresh = extras->fresh,
                                     .alone = j->alone || j->debug,
                                     .audit = j->audit_reasons != NULL,
                                     .preload = may_preload(j, lock) && !j->debug,
                                     .jobs = j->debug ? 1 : j->jobs,
                                     .repeat = extras->repeat ?: j->repeat,
                                     .shuffle_seed = j->shuffle ? &j->seed : NULL,
                                     .time_scale = j->time_scale,
                                     .on_note = judging_say,
                                     .on_cases = extras->only || j->debug ? count_nothing : on_cases,
                                     .data = j}};
    return out_folder_check(folder, error) ? pipeline_run(&pipeline, lock, error) : NULL;
}
