#include "cli/reruns.h"

#include "matrix/compare.h"
#include "matrix/compare_stacks.h"
#include "matrix/fields.h"
#include "ovos/services.h"

#define MOST_CASES 12
#define REPEATS 5

static json_t *judge_again(Judging *judging, const Lock *lock, const char *side, Extras extras)
{
    g_autofree char *folder = g_build_filename(judging->out, "reruns", side, NULL);
    g_autoptr(GError) error = NULL;
    json_t *results = judging_run(judging, lock, folder, &extras, &error);
    if (!results)
        toolchain_say(judging->tools, "The %s could not be run again: %s", side, error->message);
    return results;
}

static const json_t *case_in(const json_t *results, const json_t *change, const json_t *named)
{
    return item_like(
        json_object_get(item_like(json_object_get(results, "clauses"), change, NAMES("id")), "cases"), named,
        NAMES("case", "bridge"));
}

/* How often a rerun has the whole of this change. Monitors do not hear a rerun. */
static const char *how_often(const json_t *before, const json_t *rerun, const json_t *change)
{
    json_auto_t *comparison = compare_results(before, rerun, false);
    const json_t *again = item_like(json_object_get(comparison, "worse"), change, NAMES("id"));
    bool whole = again != NULL, steady = true;
    EACH_ITEM (finding, json_object_get(change, "findings"))
        whole &=
            field_is(finding, "case", MONITOR_CASE) ||
            item_like(json_object_get(again, "findings"), finding, NAMES("case", "label", "seen")) != NULL;
    EACH_ITEM (named, json_object_get(change, "cases")) {
        if (field_is(named, "case", MONITOR_CASE))
            continue;
        const json_t *item = case_in(rerun, change, named);
        if (!item || field_is(item, "status", "error"))
            return "unknown";
        whole &= item_like(json_object_get(again, "cases"), named, NAMES("case", "bridge")) != NULL;
        steady &= verdict_of(item) != VERDICT_UNSTABLE;
    }
    return !whole ? "never" : steady ? "always" : "sometimes";
}

static bool is_only_monitored(const json_t *change)
{
    return field_size(change, "cases") == 1 && field_is(change, "cases.0.case", MONITOR_CASE);
}

/* A case that broke its stack has been run again already. */
static json_t *cases_to_rerun(const json_t *comparison, json_t *chosen)
{
    json_t *only = json_object();
    EACH_ITEM (change, json_object_get(comparison, "worse")) {
        if (!field_size(change, "cases") || is_only_monitored(change) ||
            json_object_size(only) + field_size(change, "cases") > MOST_CASES ||
            g_regex_match_simple("left the bus|stopped answering| died", field(change, "cause"), 0, 0))
            continue;
        json_array_append(chosen, change);
        EACH_ITEM (named, json_object_get(change, "cases")) {
            g_autofree char *key =
                run_case_key(field(change, "id"), field(named, "case"), !field_is(named, "bridge", "off"));
            json_object_set_new(only, key, json_true());
        }
    }
    return only;
}

static void add_wire_cases(json_t *only, const json_t *comparison)
{
    size_t most = json_object_size(only) + 2 * MOST_CASES; /* each in both modes */
    EACH_ITEM (entry, json_object_get(comparison, "wire")) {
        for (int bridge = 0; bridge < 2 && json_object_size(only) < most; bridge++) {
            g_autofree char *key = run_case_key(field(entry, "clause"), field(entry, "case"), bridge);
            json_object_set_new(only, key, json_true());
        }
    }
}

/* The results, as if they had also sent all that the rerun did. */
static json_t *with_shapes_of(const json_t *results, const json_t *rerun)
{
    json_t *joined = json_copy((json_t *)results), *shapes = json_copy(json_at(results, "shapes"));
    json_object_update(shapes, json_at(rerun, "shapes"));
    json_object_set_new(joined, "shapes", shapes);
    return joined;
}

void reruns_weigh(Judging *judging, const Trial *trial, const json_t *before, const json_t *after,
                  json_t *comparison)
{
    json_auto_t *chosen = json_array(), *only = cases_to_rerun(comparison, chosen);
    add_wire_cases(only, comparison);
    if (!json_object_size(only))
        return;
    toolchain_say(judging->tools, "Running what differs %d times more, on both sides", REPEATS);
    Extras extras = {.only = only, .repeat = REPEATS};
    json_auto_t *base = judge_again(judging, trial->base, "base", extras);
    json_auto_t *candidate = base ? judge_again(judging, trial->candidate, "candidate", extras) : NULL;
    json_auto_t *earlier = with_shapes_of(before, base), *later = with_shapes_of(after, candidate);
    json_object_set_new(comparison, "wire", compare_wire(earlier, later));
    EACH_ITEM (change, candidate ? chosen : NULL) {
        const char *on_base = how_often(before, base, change),
                   *on_candidate = how_often(before, candidate, change);
        json_object_set_new(change, "reruns",
                            json_pack("{s:s, s:s}", "base", on_base, "candidate", on_candidate));
        json_array_append_new(json_at(change, "why"),
                              json_sprintf("in %d more runs of each: %s on the base, %s with the change",
                                           REPEATS, on_base, on_candidate));
        json_auto_t *monitor = json_pack("{s:s}", "case", MONITOR_CASE);
        if (item_like(json_at(change, "findings"), monitor, NAMES("case")))
            continue; /* the reruns say nothing of that */
        /* From now and then to every time is still worse. */
        if (!g_str_equal(on_base, "always") &&
            (!g_str_equal(on_base, "sometimes") || g_str_equal(on_candidate, "always")))
            continue;
        json_array_append(json_at(comparison, "changed"), change);
        EACH_ITEM (listed, json_at(comparison, "worse"))
            if (listed == change)
                json_array_remove(json_at(comparison, "worse"), listed_index);
    }
}

void reruns_boot_base(Judging *judging, const Trial *trial, json_t *before, const json_t *after)
{
    json_auto_t *none = json_object();
    Extras extras = {.only = none};
    EACH_MEMBER (service, failure, json_object_get(after, "fresh_boots"))
        extras.fresh |= json_is_string(failure) ? service_named(service)->bit : 0;
    json_auto_t *results = extras.fresh ? judge_again(judging, trial->base, "boots", extras) : NULL;
    fields_copy(before, results, NAMES("fresh_boots"));
}
