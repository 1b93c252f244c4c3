#include "matrix/compare.h"

#include "matrix/catalogue.h"
#include "matrix/fields.h"

#include <math.h>

/* One row in both runs, and what is said of it so far. */
typedef struct {
    const json_t *before, *after; /* either may be NULL */
    bool both_modes;              /* the bridge mode is part of a case's name */
    const json_t *races;          /* of `commoner_races` */
    json_t *why, *findings;
} Pair;

G_GNUC_PRINTF(2, 3) static void say(const Pair *pair, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    if (!has_text(pair->why, json_string_value(text)))
        json_array_append(pair->why, text);
}

static const json_t *same_case(const Pair *pair, const json_t *row, const json_t *like)
{
    return item_like(json_object_get(row, "cases"), like,
                     pair->both_modes ? NAMES("case", "bridge") : NAMES("case"));
}

static bool has_finding(const Pair *pair, const json_t *row, const json_t *like)
{
    return item_like(json_object_get(row, "findings"), like,
                     pair->both_modes ? NAMES("case", "label", "seen", "bridge")
                                      : NAMES("case", "label", "seen"));
}

/* How far a row or a case got, whatever the gaps say: "judged", or else a verdict. */
static const char *reach_of(const json_t *item)
{
    if (!item)
        return "gone";
    if (verdict_of(item) == VERDICT_ERROR || field_is(item, "status", "error"))
        return "error";
    if (!verdict_is_judged(verdict_of(item)))
        return field(item, "verdict");
    return field_is(item, "status", "blocked") ? "blocked" : "judged";
}

static bool reached(const json_t *item, const char *reach)
{
    return strcmp(reach_of(item), reach) == 0;
}

/* Neither judged nor the harness's trouble. */
static bool is_lost(const json_t *item)
{
    return !reached(item, "judged") && !reached(item, "error");
}

/* A fail or an xpass may hide a case that is blocked. */
static bool wholly_judged(const json_t *row)
{
    EACH_ITEM (item, json_object_get(row, "cases"))
        if (!reached(item, "judged") && !reached(item, "absent"))
            return false;
    return reached(row, "judged");
}

static bool was_checked(const json_t *row, const json_t *item, const char *label)
{
    EACH_ITEM (finding, json_object_get(row, "findings"))
        if (field_is(finding, "case", field(item, "case")) && field_is(finding, "label", label))
            return true;
    return has_text(json_object_get(item, "held"), label);
}

/* An expectation that held and is no longer reached, or NULL. If others stand in its place, the suite has
 * taken another way, or has been reworded. */
static const char *dropped_check(const Pair *pair, const json_t *earlier, const json_t *later)
{
    EACH_ITEM (label, json_object_get(later, "held"))
        if (!was_checked(pair->before, earlier, field(label, "")))
            return NULL;
    EACH_ITEM (label, json_object_get(earlier, "held"))
        if (!was_checked(pair->after, later, field(label, "")))
            return field(label, "");
    return NULL;
}

static void find_worse(const Pair *pair)
{
    EACH_ITEM (finding, json_object_get(pair->after, "findings")) {
        if (has_finding(pair, pair->before, finding))
            continue;
        json_array_append(pair->findings, finding);
        const json_t *earlier = same_case(pair, pair->before, finding) ?: pair->before;
        say(pair, "a new finding%s",
            reached(earlier, "judged") ? "" : ", in a case that was not judged before");
    }
    EACH_ITEM (item, json_object_get(pair->after, "cases")) {
        const json_t *earlier = same_case(pair, pair->before, item);
        if (!reached(earlier, "judged"))
            continue;
        if (is_lost(item))
            say(pair, "case %s was judged and is now %s", field(item, "case"), reach_of(item));
        else if (reached(item, "judged") && json_text_at(item, "via") && !json_text_at(earlier, "via"))
            say(pair, "moved to the legacy dialect");
        else if (reached(item, "judged") && dropped_check(pair, earlier, item))
            say(pair, "case %s no longer reaches \"%s\", which held", field(item, "case"),
                dropped_check(pair, earlier, item));
    }
    if (json_object_get(pair->races, field(pair->after, "id")))
        say(pair, "%s", field(json_object_get(pair->races, field(pair->after, "id")), ""));
    if (json_array_size(pair->why) || !pair->before)
        return;
    bool judged =
        field_size(pair->after, "cases") ? wholly_judged(pair->before) : row_was_judged(pair->before);
    if (judged && is_lost(pair->after))
        say(pair, "was judged and is now %s", reach_of(pair->after));
    else if (judged && json_text_at(pair->after, "via") && !json_text_at(pair->before, "via"))
        say(pair, "moved to the legacy dialect");
}

static void find_unjudged(const Pair *pair)
{
    EACH_ITEM (item, json_object_get(pair->after, "cases")) {
        if (reached(item, "error"))
            say(pair, "%s", json_text_at(item, "reason") ?: "the harness could not judge it");
        else if (is_lost(item) && !reached(item, "absent") &&
                 reached(same_case(pair, pair->before, item), "error"))
            say(pair, "it is %s, and the earlier run could not judge it", reach_of(item));
    }
    if (json_array_size(pair->why))
        return;
    if (reached(pair->after, "error"))
        say(pair, "%s", json_text_at(pair->after, "reason") ?: "the harness could not judge it");
    else if (reached(pair->before, "error") && is_lost(pair->after) && !field_size(pair->before, "cases"))
        say(pair, "it is %s, and the earlier run could not judge it", reach_of(pair->after));
}

static void find_better(const Pair *pair)
{
    EACH_ITEM (finding, json_object_get(pair->before, "findings")) {
        const json_t *later =
            field_size(pair->after, "cases") ? same_case(pair, pair->after, finding) : pair->after;
        if (reached(later, "judged") && !has_finding(pair, pair->after, finding)) {
            json_array_append(pair->findings, finding);
            say(pair, "a finding is gone");
        }
    }
    EACH_ITEM (item, json_object_get(pair->after, "cases")) {
        const json_t *earlier = same_case(pair, pair->before, item);
        if (!earlier || !reached(item, "judged"))
            continue;
        if (is_lost(earlier))
            say(pair, "case %s was %s and is now judged", field(item, "case"), reach_of(earlier));
        else if (json_text_at(earlier, "via") && !json_text_at(item, "via"))
            say(pair, "moved to the spec's dialect");
    }
    if (!json_array_size(pair->why) && pair->before && is_lost(pair->before) &&
        !field_size(pair->before, "cases") && reached(pair->after, "judged"))
        say(pair, "was %s and is now judged", reach_of(pair->before));
}

static void compare_row(json_t *comparison, const json_t *before, const json_t *after, bool both_modes,
                        const json_t *races)
{
    static const struct {
        const char *list;
        void (*find)(const Pair *);
    } kinds[] = {{"worse", find_worse}, {"unjudged", find_unjudged}, {"better", find_better}};
    json_auto_t *why = json_array(), *findings = json_array();
    Pair pair = {before, after, both_modes, races, why, findings};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !json_array_size(why); i++) {
        kinds[i].find(&pair);
        if (!json_array_size(why))
            continue;
        json_t *change = json_object();
        fields_copy(change, after ?: before, NAMES("id", "level", "summary"));
        json_object_update_new(
            change, json_pack("{s:s, s:s, s:O, s:O}", "from", json_text_at(before, "verdict") ?: "new", "to",
                              json_text_at(after, "verdict") ?: "gone", "why", why, "findings", findings));
        json_array_append_new(list_at(comparison, kinds[i].list), change);
    }
}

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

static bool asked_for(const json_t *results, const char *id)
{
    g_autofree const char **selectors = texts_of(json_object_get(results, "selectors"));
    return !json_text_at(results, "shard") && !json_text_at(results, "tier") &&
           selectors_match(selectors, id);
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

json_t *compare_results(const json_t *before, const json_t *after)
{
    json_t *comparison =
        json_pack("{s:i, s:[], s:[], s:[], s:o}", "format", 1, "worse", "better", "unjudged", "pins",
                  moved_pins(json_object_get(before, "pins"), json_object_get(after, "pins")));
    json_auto_t *old_rows = comparable_rows(before, after), *new_rows = comparable_rows(after, before);
    json_auto_t *all = json_copy(new_rows), *races = commoner_races(old_rows, new_rows);
    json_object_update_missing(all, old_rows);
    bool both_modes = field_is(before, "bridge", "both") && field_is(after, "bridge", "both");
    int compared = 0, left_out = 0;
    EACH_MEMBER (id, any, all) {
        const json_t *old_row = json_object_get(old_rows, id), *new_row = json_object_get(new_rows, id);
        if ((!old_row && !asked_for(before, id)) || (!new_row && !asked_for(after, id))) {
            left_out++;
            continue;
        }
        compare_row(comparison, old_row, new_row, both_modes, races);
        compared += row_was_judged(new_row);
    }
    json_object_update_new(comparison, json_pack("{s:i, s:i}", "compared", compared, "left_out", left_out));
    return comparison;
}

ExitCode compare_exit_code(const json_t *comparison)
{
    if (field_size(comparison, "worse"))
        return EXIT_FINDINGS;
    return field_size(comparison, "unjudged") || !field_int(comparison, "compared") ? EXIT_TROUBLE
                                                                                    : EXIT_CLEAN;
}

static bool held_later(const json_t *fault, const json_t *later_row, const char *proof)
{
    const json_t *item = item_like(json_object_get(later_row, "cases"), fault, NAMES("case", "bridge"));
    return (reached(item, "judged") || reached(item, "blocked")) &&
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
