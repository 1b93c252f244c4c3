/* From the records of one clause to its row of results. */
#include "matrix/fields.h"
#include "matrix/results.h"

typedef struct {
    json_t *row;
    const json_t *named; /* what the known gaps say of this clause */
    const json_t *pins;
} Judging;

/* What a repeat showed, in words. Repeats agree if these do. */
static char *outcome_of(const json_t *record)
{
    json_auto_t *findings = json_array();
    json_array_extend(findings, json_object_get(record, "findings"));
    items_sort(findings, NAMES("label", "seen"));
    GString *text = g_string_new(field(record, "status"));
    if (json_text_at(record, "via"))
        g_string_append_printf(text, " via %s", field(record, "via"));
    if (json_text_at(record, "blocked_by.label"))
        g_string_append_printf(text, " at \"%s\"", field(record, "blocked_by.label"));
    EACH_ITEM (finding, findings)
        g_string_append_printf(text, "; \"%s\" saw %s", field(finding, "label"), field(finding, "seen"));
    if (field_is(record, "status", "judged") && json_array_size(findings) == 0)
        g_string_append(text, "; all held");
    return g_string_free(text, false);
}

/* Why a record is no judgement, or NULL. */
static const char *trouble_in(const json_t *record)
{
    if (!g_strv_contains(NAMES("judged", "blocked", "absent", "unstable"), field(record, "status")))
        return json_text_at(record, "reason") ?: "the case gave no result";
    if (field_is(record, "status", "judged") && !field_size(record, "held") &&
        !field_size(record, "findings"))
        return "the case evaluated no expectation";
    return NULL;
}

static int repeats_in(const json_t *record)
{
    return field_int(record, "repeats") ?: 1;
}

static int count_repeats(const json_t *records)
{
    int count = 0;
    EACH_ITEM (record, records)
        count += repeats_in(record);
    return count;
}

json_t *results_fold(json_t *records, json_t *record)
{
    g_autofree char *outcome = outcome_of(record);
    EACH_ITEM (kept, records) {
        if (!fields_equal(kept, record, NAMES("clause", "case", "bridge")) ||
            !trouble_in(kept) != !trouble_in(record))
            continue;
        g_autofree char *known = outcome_of(kept);
        if (g_str_equal(known, outcome)) {
            json_object_set_new(kept, "repeats", json_integer(repeats_in(kept) + 1));
            return kept;
        }
    }
    json_array_append(records, record);
    return record;
}

/* Why the repeats that could be judged disagree, or NULL. */
static char *disagreement(const json_t *repeats)
{
    json_auto_t *outcomes = json_object();
    EACH_ITEM (record, repeats) {
        g_autofree char *outcome = outcome_of(record);
        if (!trouble_in(record))
            json_array_append(list_at(outcomes, outcome), record);
    }
    if (json_object_size(outcomes) < 2)
        return NULL;
    GString *reason = g_string_new("repeats disagreed:");
    EACH_MEMBER (outcome, records, outcomes)
        g_string_append_printf(reason, "\n%d of %d: %s", count_repeats(records), count_repeats(repeats),
                               outcome);
    return g_string_free(reason, false);
}

static size_t interest_of(const json_t *record)
{
    return trouble_in(record) ? 0
                              : 1 + field_size(record, "findings") + field_is(record, "status", "blocked");
}

static const json_t *most_telling(const json_t *repeats)
{
    const json_t *best = json_array_get(repeats, 0);
    EACH_ITEM (record, repeats)
        if (interest_of(record) > interest_of(best))
            best = record;
    return best;
}

static bool names_case(const json_t *naming, const char *list, const json_t *item)
{
    const char *stood_in_for = json_text_at(item, "stands_in_for.case");
    bool inherited = stood_in_for && field_is(naming, "entry.case", stood_in_for) &&
                     !json_object_get(json_at(item, "stands_in_for.replaced"), field(naming, "gap.package"));
    return field_is(naming, "list", list) &&
           (inherited || field_is(naming, "entry.case", field(item, "case")));
}

/* Adds a finding or a failed control to the row, and says whether a gap explains it. */
static bool add_fault(const Judging *judging, const json_t *item, const json_t *fault, bool control)
{
    json_t *entry = json_pack("{s:s, s:s, s:s, s:n}", "case", field(item, "case"), "label",
                              field(fault, "label"), "seen", field(fault, "seen"), "gap");
    fields_copy(entry, item, NAMES("bridge"));
    json_object_update_missing(entry, (json_t *)fault);
    json_array_append_new(list_at(judging->row, control ? "blocked_by" : "findings"), entry);

    EACH_ITEM (naming, judging->named) {
        json_t *gap = json_object_get(naming, "gap");
        if (!names_case(naming, control ? "blocks" : "findings", item) ||
            !fields_equal(json_object_get(naming, "entry"), entry,
                          control ? NAMES("label") : NAMES("label", "seen")))
            continue;
        if (gap_applies(gap, judging->pins, json_text_at(item, "bridge"))) {
            json_object_set(entry, "gap", json_object_get(gap, "id"));
            json_object_del(entry, "near_gap");
            return true;
        }
        json_object_set(entry, "near_gap", json_object_get(gap, "id"));
    }
    return false;
}

/* Notes what a gap names and yet held, and says whether there was any. */
static bool add_closed(const Judging *judging, const json_t *item, const json_t *record)
{
    bool any = false;
    EACH_ITEM (naming, judging->named) {
        json_t *entry = json_object_get(naming, "entry");
        const char *label = field(entry, "label");
        bool expectation_held = names_case(naming, "findings", item) &&
                                has_text(json_object_get(record, "held"), label) &&
                                !item_like(json_object_get(record, "findings"), entry, NAMES("label"));
        bool control_held = names_case(naming, "blocks", item) &&
                            has_text(json_object_get(record, "controls"), label) &&
                            !field_is(record, "blocked_by.label", label);
        if ((expectation_held || control_held) &&
            gap_applies(json_object_get(naming, "gap"), judging->pins, json_text_at(item, "bridge"))) {
            json_t *closed = json_pack("{s:s, s:s, s:s}", "case", field(item, "case"), "label", label, "gap",
                                       field(naming, "gap.id"));
            fields_copy(closed, item, NAMES("bridge"));
            json_array_append_new(list_at(judging->row, "closed"), closed);
            any = true;
        }
    }
    return any;
}

static Verdict judge_record(const Judging *judging, json_t *item, const json_t *record, bool stable)
{
    if (trouble_in(record))
        return VERDICT_ERROR;
    Verdict verdict = field_is(record, "status", "absent") ? VERDICT_ABSENT : VERDICT_PASS;
    EACH_ITEM (finding, json_object_get(record, "findings")) {
        Verdict own = add_fault(judging, item, finding, false) ? VERDICT_XFAIL : VERDICT_FAIL;
        verdict = MAX(verdict, own);
    }
    bool explained = true;
    if (field_is(record, "status", "blocked")) {
        explained = add_fault(judging, item, json_object_get(record, "blocked_by"), true);
        json_object_set_new(item, "explained", json_boolean(explained));
        verdict = MAX(verdict, VERDICT_BLOCKED);
    }
    if (!stable || field_is(record, "status", "unstable"))
        return VERDICT_UNSTABLE;
    return add_closed(judging, item, record) && explained ? MAX(verdict, VERDICT_XPASS) : verdict;
}

static json_t *judge_case(const Judging *judging, const json_t *repeats)
{
    const json_t *record = most_telling(repeats);
    g_autofree char *unstable = disagreement(repeats);
    json_t *item = json_pack("{s:s, s:n}", "case", json_text_at(record, "case") ?: "main", "verdict");
    fields_copy(item, record,
                NAMES("status", "bridge", "via", "reason", "seconds", "stack", "stands_in_for"));
    Verdict verdict = judge_record(judging, item, record, !unstable);
    json_object_set_new(item, "verdict", json_string(verdict_name(verdict)));

    EACH_ITEM (repeat, repeats) {
        if (!trouble_in(repeat))
            continue;
        json_object_set_new(item, "reason", json_string(trouble_in(repeat)));
        if (!verdict_is_unexplained(item))
            json_object_update_new(item, json_pack("{s:s, s:s}", "verdict", "error", "status", "error"));
        break;
    }
    if (unstable)
        json_object_update_new(item, json_pack("{s:s, s:s}", "status", "unstable", "reason", unstable));
    if (count_repeats(repeats) > 1)
        json_object_set_new(item, "repeats", json_integer(count_repeats(repeats)));
    fields_copy(item, record, NAMES("held", "controls", "traceback", "frames"));
    return item;
}

typedef enum {
    MODE_UNKNOWN,
    MODE_HOLDS,
    MODE_BREAKS
} ModeOutcome;

static ModeOutcome outcome_in_mode(const json_t *row, const char *mode)
{
    bool judged = false, troubled = false;
    EACH_ITEM (item, json_object_get(row, "cases")) {
        if (!field_is(item, "bridge", mode))
            continue;
        if (field_is(item, "status", "blocked") || field_is(item, "status", "unstable") ||
            item_like(json_object_get(row, "findings"), item, NAMES("case", "bridge")))
            return MODE_BREAKS;
        judged |= field_is(item, "status", "judged");
        troubled |= verdict_of(item) == VERDICT_ERROR;
    }
    return judged && !troubled ? MODE_HOLDS : MODE_UNKNOWN;
}

static void add_bridge_need(json_t *row)
{
    ModeOutcome on = outcome_in_mode(row, "on"), off = outcome_in_mode(row, "off");
    if (on != MODE_UNKNOWN && off != MODE_UNKNOWN)
        json_object_set_new(row, "bridge",
                            json_string(off == MODE_HOLDS  ? "native"
                                        : on == MODE_HOLDS ? "bridge-only"
                                                           : "neither"));
}

static void show_worst(json_t *row)
{
    json_t *cases = json_object_get(row, "cases"), *worst = verdict_worst(cases);
    fields_copy(row, worst, NAMES("verdict", "reason"));
    if (verdict_of(worst) == VERDICT_BLOCKED)
        fields_copy(row, worst, NAMES("explained"));
    EACH_ITEM (item, cases)
        fields_copy(row, item, NAMES("via"));
    add_bridge_need(row);
}

json_t *results_row(const json_t *clause, const json_t *records, const Gaps *gaps, const json_t *facts)
{
    const char *id = field(clause, "id");
    json_t *row = json_object();
    fields_copy(row, clause, NAMES("id", "level", "role", "summary", "exempt"));
    json_object_set_new(row, "verdict", json_string(json_object_get(row, "exempt") ? "exempt" : "untested"));
    list_at(row, "findings");

    json_auto_t *own = json_array(), *repeats = json_object();
    EACH_ITEM (record, records)
        if (field_is(record, "clause", id))
            json_array_append(own, record);
    /* Records come in the order in which workers finish. */
    items_sort(own, NAMES("case", "bridge"));
    EACH_ITEM (record, own) {
        g_autofree char *key = g_strconcat(field(record, "bridge"), " ", field(record, "case"), NULL);
        json_array_append(list_at(repeats, key), record);
        fields_copy(row, record, NAMES("file", "line"));
    }
    Judging judging = {row, gaps ? gaps_naming(gaps, id) : NULL, json_object_get(facts, "pins")};
    json_auto_t *cases = json_array();
    EACH_MEMBER (key, group, repeats)
        json_array_append_new(cases, judge_case(&judging, group));
    json_object_set(row, "cases", cases);
    show_worst(row);
    return row;
}
