#include "matrix/compare.h"

#include "matrix/catalogue.h"
#include "matrix/compare_row.h"
#include "matrix/compare_stacks.h"
#include "matrix/fields.h"
#include "matrix/record.h"

#include <math.h>

static json_t *only_mode(const json_t *items, const char *mode)
{
    json_t *kept = json_array();
    EACH_ITEM (item, items)
        if (field_is(item, "bridge", mode))
            json_array_append(kept, item);
    return kept;
}

/* {ID: row}. A run in both bridge modes is cut down to the one mode that the other run has. */
static json_t *comparable_rows(const json_t *results, const json_t *other)
{
    json_t *rows = results_by_id(json_object_get(results, "clauses"));
    const char *mode = field(other, "bridge");
    if (!field_is(results, "bridge", "both") || !g_strv_contains(NAMES("on", "off"), mode))
        return rows;
    EACH_MEMBER (id, whole, rows) {
        json_t *row = json_copy(whole);
        json_object_set_new(row, "findings", only_mode(json_object_get(whole, "findings"), mode));
        json_object_set_new(row, "cases", only_mode(json_object_get(whole, "cases"), mode));
        json_object_del(row, "via");
        fields_copy(row, verdict_worst(json_object_get(row, "cases")), NAMES("verdict"));
        EACH_ITEM (item, json_object_get(row, "cases"))
            fields_copy(row, item, NAMES("via"));
        json_object_iter_set_new(rows, json_object_key_to_iter(id), row);
    }
    return rows;
}

/* Runs of different selections have different traffic. Then only a finding that no gap explains says
 * anything of a monitor. */
static void leave_out_monitors(json_t *rows)
{
    EACH_MEMBER (id, whole, rows) {
        json_t *row = json_copy(whole), *findings = json_array();
        EACH_ITEM (finding, json_object_get(whole, "findings"))
            if (!field_is(finding, "case", MONITOR_CASE) || !json_text_at(finding, "gap"))
                json_array_append(findings, finding);
        json_object_set_new(row, "findings", findings);
        json_object_iter_set_new(rows, json_object_key_to_iter(id), row);
    }
}

static bool asked_for(const json_t *results, const char *id)
{
    g_autofree const char **selectors = texts_of(json_object_get(results, "selectors"));
    return !json_text_at(results, "shard") && !json_text_at(results, "tier") &&
           !json_at(results, "package") && selectors_match(selectors, id);
}

static json_t *pin_text(const json_t *pin)
{
    if (!pin)
        return json_null();
    if (json_text_at(pin, "commit"))
        return json_sprintf("%s@%.12s", field(pin, "version"), field(pin, "commit"));
    return json_string(field(pin, "version"));
}

static json_t *moved_pins(json_t *before, json_t *after)
{
    json_auto_t *all = json_object();
    json_object_update(all, before);
    json_object_update(all, after);
    json_t *moved = json_array();
    EACH_MEMBER (name, pin, all) {
        json_t *from = json_object_get(before, name), *to = json_object_get(after, name);
        if (!from || !to || strcmp(field(from, "version"), field(to, "version")) != 0 ||
            strcmp(field(from, "commit"), field(to, "commit")) != 0)
            json_array_append_new(moved, json_pack("{s:s, s:o, s:o}", "name", name, "from", pin_text(from),
                                                   "to", pin_text(to)));
    }
    items_sort(moved, NAMES("name"));
    return moved;
}

/* Over the rows that both runs have. */
static json_t *voided_in(json_t *rows, const json_t *other_rows)
{
    json_auto_t *shared = json_array();
    EACH_MEMBER (id, row, rows)
        if (json_object_get(other_rows, id))
            json_array_append(shared, row);
    return results_voided(shared);
}

/* {ID: why}, for the rows struck by a known race that has become clearly commoner: by three standard
 * deviations of the difference between two counts of chance events. */
static json_t *commoner_races(json_t *old_rows, json_t *new_rows)
{
    json_auto_t *before = voided_in(old_rows, new_rows), *after = voided_in(new_rows, old_rows);
    json_t *rows = json_object();
    EACH_ITEM (cause, after) {
        int was = field_int(item_like(before, cause, NAMES("gap")), "times"), now = field_int(cause, "times");
        if (!json_text_at(cause, "gap") || now - was <= 3 * sqrt(now + was))
            continue;
        EACH_ITEM (id, json_at(cause, "ids"))
            json_object_set_new(rows, field(id, ""),
                                json_sprintf("the known race %s struck %d times in the run, up from %d",
                                             field(cause, "gap"), now, was));
    }
    return rows;
}

/* With nothing to compare it with, it counts as in `run`. False if that leaves nothing to say. */
static bool add_unasked_row(json_t *comparison, const json_t *row)
{
    json_auto_t *own = json_object();
    compare_row(own, (RowPair){.after = row});
    json_t *change = json_at(own, verdict_is_unexplained(row) ? "new.0" : "unjudged.0");
    if (verdict_is_unexplained(row))
        json_object_update_new(change,
                               json_pack("{s:b, s:[s]}", "unexplained", true, "why",
                                         "the earlier run did not select it, and no known gap explains it"));
    return json_array_append(json_at(comparison, verdict_is_unexplained(row) ? "new" : "unjudged"), change) ==
           0;
}

/* Rows that had passed come first, and then the commonest cause. */
static void sort_by_cause(json_t *changes)
{
    json_auto_t *ranks = json_object();
    EACH_ITEM (change, changes) {
        int rank = (int)json_integer_value(json_object_get(ranks, field(change, "cause")));
        json_object_set_new(ranks, field(change, "cause"),
                            json_integer(rank + (field_is(change, "from", "pass") ? 10000 : 1)));
    }
    EACH_ITEM (change, changes)
        json_object_set_new(
            change, "order",
            json_sprintf("%09d%s\n%d",
                         999999999 - (int)json_integer_value(json_object_get(ranks, field(change, "cause"))),
                         field(change, "cause"), !field_is(change, "from", "pass")));
    items_sort(changes, NAMES("order"));
    EACH_ITEM (change, changes)
        json_object_del(change, "order");
}

/* A change that cannot start without the preloader cannot start on a device. */
static void add_failed_boots(json_t *comparison, const json_t *before, const json_t *after)
{
    EACH_MEMBER (service, failure, json_object_get(after, "fresh_boots"))
        if (json_is_string(failure) &&
            !json_is_string(json_object_get(json_object_get(before, "fresh_boots"), service)))
            json_array_append_new(
                json_at(comparison, "unjudged"),
                json_pack("{s:s+, s:s, s:s, s:[s+], s:[]}", "id", "the start of ", service, "from", "new",
                          "to", "error", "why",
                          "without the preloader, as on a device: ", json_string_value(failure), "findings"));
}

json_t *compare_results(const json_t *before, const json_t *after, bool strict)
{
    json_t *comparison = json_pack(
        "{s:i, s:[], s:[], s:[], s:[], s:[], s:o, s:o, s:o, s:b}", "format", 1, "worse", "changed", "new",
        "better", "unjudged", "wire", compare_wire(before, after), "cost", compare_cost(before, after),
        "pins", moved_pins(json_object_get(before, "pins"), json_object_get(after, "pins")), "strict",
        strict);
    json_auto_t *old_rows = comparable_rows(before, after), *new_rows = comparable_rows(after, before);
    if (!fields_equal(before, after, NAMES("selectors", "package", "tier", "shard"))) {
        leave_out_monitors(old_rows);
        leave_out_monitors(new_rows);
    }
    json_auto_t *all = json_copy(new_rows), *races = commoner_races(old_rows, new_rows);
    json_object_update_missing(all, old_rows);
    bool both_modes = field_is(before, "bridge", "both") && field_is(after, "bridge", "both");
    int compared = 0, left_out = 0;
    EACH_MEMBER (id, any, all) {
        const json_t *old_row = json_object_get(old_rows, id), *new_row = json_object_get(new_rows, id);
        if (!old_row && !asked_for(before, id)) {
            left_out += !add_unasked_row(comparison, new_row);
        } else if ((!new_row && !asked_for(after, id)) || field_is(new_row, "exempt.kind", "superseded")) {
            left_out++;
        } else {
            compare_row(comparison, (RowPair){old_row, new_row, both_modes,
                                              json_string_value(json_object_get(races, id))});
            compared += row_was_judged(new_row);
        }
    }
    sort_by_cause(json_at(comparison, "worse"));
    add_failed_boots(comparison, before, after);
    json_object_update_new(comparison, json_pack("{s:i, s:i}", "compared", compared, "left_out", left_out));
    return comparison;
}

bool compare_fails(const json_t *comparison)
{
    bool fails = field_size(comparison, "worse");
    EACH_ITEM (change, json_object_get(comparison, "new"))
        fails |= json_is_true(json_object_get(change, "unexplained"));
    for (const char *const *list = NAMES("changed", "new", "wire", "cost"); *list; list++)
        fails |= json_is_true(json_object_get(comparison, "strict")) && field_size(comparison, *list);
    return fails;
}

ExitCode compare_exit_code(const json_t *comparison)
{
    if (compare_fails(comparison))
        return EXIT_FINDINGS;
    return field_size(comparison, "unjudged") || !field_int(comparison, "compared") ? EXIT_TROUBLE
                                                                                    : EXIT_CLEAN;
}

bool compare_shows(const json_t *comparison, const json_t *change)
{
    const json_t *again = item_like(json_object_get(comparison, "worse"), change, NAMES("id"));
    EACH_ITEM (finding, json_object_get(change, "findings"))
        if (item_like(json_object_get(again, "findings"), finding, NAMES("case", "label", "seen")))
            return true;
    return again && !field_size(change, "findings");
}

static bool held_later(const json_t *fault, const json_t *later_row, const char *proof)
{
    const json_t *item = item_like(json_object_get(later_row, "cases"), fault, NAMES("case", "bridge"));
    return g_strv_contains(NAMES("judged", "blocked"), reach_of(item)) &&
           has_text(json_object_get(item, proof), field(fault, "label")) &&
           !item_like(json_object_get(later_row, "findings"), fault, NAMES("case", "bridge", "label"));
}

/* {GAP: whether all of it has held so far} */
static void weigh_faults(json_t *gaps, const json_t *faults, const json_t *later_row, const char *proof)
{
    EACH_ITEM (fault, faults) {
        const char *gap = json_text_at(fault, "gap") ?: json_text_at(fault, "near_gap");
        if (gap && !json_is_false(json_object_get(gaps, gap)))
            json_object_set_new(gaps, gap, json_boolean(held_later(fault, later_row, proof)));
    }
}

json_t *compare_closed_gaps(const json_t *before, const json_t *after)
{
    json_auto_t *later_rows = results_by_id(json_object_get(after, "clauses")), *gaps = json_object();
    EACH_ITEM (row, json_object_get(before, "clauses")) {
        const json_t *later = json_object_get(later_rows, field(row, "id"));
        weigh_faults(gaps, json_object_get(row, "findings"), later, "held");
        weigh_faults(gaps, json_object_get(row, "blocked_by"), later, "controls");
    }
    json_t *closed = json_array();
    EACH_MEMBER (gap, held, gaps)
        if (json_is_true(held))
            json_array_append_new(closed, json_string(gap));
    return closed;
}
