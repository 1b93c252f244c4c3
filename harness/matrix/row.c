/* From the records of one clause to its row of results. */
#include "matrix/faults.h"
#include "matrix/fields.h"
#include "matrix/results.h"

typedef struct {
    json_t *row;
    const json_t *named; /* what the known gaps say of this clause */
    const json_t *pins;
    bool whole_run;
    bool advises, strict; /* the first: its clause only recommends, to somebody's package */
} RowDraft;

static const char *mode_of(const Record *record)
{
    return record->bridge ? "on" : "off";
}

static int by_case_and_mode(const void *a, const void *b)
{
    const Record *first = *(Record *const *)a, *second = *(Record *const *)b;
    return strcmp(first->name, second->name) ?: first->bridge - second->bridge;
}

static bool are_repeats(const Record *a, const Record *b)
{
    return g_str_equal(a->clause, b->clause) && by_case_and_mode(&a, &b) == 0;
}

static bool agree(const Record *a, const Record *b)
{
    g_autofree char *first = record_outcome(a), *second = record_outcome(b);
    return !record_trouble(a) == !record_trouble(b) && g_str_equal(first, second);
}

void results_fold(GPtrArray *records, Record *record)
{
    EACH_OF (Record, kept, records) {
        if (!are_repeats(kept, record) || !agree(kept, record))
            continue;
        kept->repeats += record->repeats;
        EACH_OF (const Voided, voided, record->voided)
            record_add_voided(kept, *voided);
        record_free(record);
        return;
    }
    g_ptr_array_add(records, record);
}

static int count_repeats(const GPtrArray *repeats)
{
    int count = 0;
    EACH_OF (const Record, record, repeats)
        count += record->repeats;
    return count;
}

/* Why the repeats that could be judged disagree, or NULL. */
static char *disagreement(const GPtrArray *repeats)
{
    json_auto_t *counts = json_object();
    EACH_OF (const Record, record, repeats) {
        g_autofree char *outcome = record_outcome(record);
        json_int_t count = json_integer_value(json_object_get(counts, outcome)) + record->repeats;
        if (!record_trouble(record))
            json_object_set_new(counts, outcome, json_integer(count));
    }
    if (json_object_size(counts) < 2)
        return NULL;
    GString *reason = g_string_new("repeats disagreed:");
    EACH_MEMBER (outcome, count, counts)
        g_string_append_printf(reason, "\n%d of %d: %s", field_int(count, ""), count_repeats(repeats),
                               outcome);
    return g_string_free(reason, false);
}

static size_t interest_of(const Record *record)
{
    return record_trouble(record) ? 0 : 1 + record->findings->len + (record->status == STATUS_BLOCKED);
}

static const Record *most_telling(const GPtrArray *repeats)
{
    const Record *best = repeats->pdata[0];
    EACH_OF (const Record, record, repeats)
        if (interest_of(record) > interest_of(best))
            best = record;
    return best;
}

static bool names_case(const json_t *naming, const char *list, const Record *record)
{
    if (json_object_get(record->displaced, field(naming, "gap.package")))
        return false;
    bool inherited = record->stands_in_for && field_is(naming, "entry.case", record->stands_in_for) &&
                     !json_object_get(record->replaced, field(naming, "gap.package"));
    return field_is(naming, "list", list) && (inherited || field_is(naming, "entry.case", record->name));
}

static void explain(const RowDraft *draft, json_t *entry, json_t *gap)
{
    const char *mode = field(entry, "bridge");
    bool applies = gap_applies(gap, draft->pins, mode), carried = gap_is_carried(gap, draft->pins, mode);
    json_object_set(entry, applies || carried ? "gap" : "near_gap", json_object_get(gap, "id"));
    if (applies || carried)
        json_object_del(entry, "near_gap");
    json_object_del(entry, "carried");
    if (carried)
        json_object_set_new(entry, "carried", json_true());
}

/* With `unnamed` other than 0, it looks for a gap that leaves so many faults unnamed. */
static void find_gap(const RowDraft *draft, const Record *record, json_t *entry, bool control, int unnamed)
{
    EACH_ITEM (naming, draft->named) {
        bool open = !json_text_at(entry, "gap") || json_object_get(entry, "carried");
        bool same = unnamed ? faults_left_unnamed(field(naming, "entry.seen")) == unnamed
                            : control || field_is(naming, "entry.seen", field(entry, "seen"));
        json_t *gap = json_object_get(naming, "gap");
        if (open && same && names_case(naming, control ? "blocks" : "findings", record) &&
            field_is(naming, "entry.label", field(entry, "label")) &&
            (!json_text_at(entry, "gap") || gap_applies(gap, draft->pins, mode_of(record))))
            explain(draft, entry, gap);
    }
}

static bool is_advice(const RowDraft *draft, const Finding *finding)
{
    return !finding->fatal && (draft->advises || finding->advice);
}

/* Adds a failed control, or each fault of a failed expectation, to the row. True if gaps explain them all. */
static bool add_finding(const RowDraft *draft, const Record *record, const Finding *finding)
{
    bool control = finding == record->blocked_by;
    json_auto_t *entries = json_pack("[{s:s, s:s, s:s, s:n, s:s}]", "case", record->name, "label",
                                     finding->label, "seen", finding->seen, "gap", "bridge", mode_of(record));
    json_object_update_new(json_at(entries, "0"), finding_to_json(finding));
    if (!control && is_advice(draft, finding))
        json_object_set_new(json_at(entries, "0"), "advice", json_true());
    if (!control)
        faults_split(entries);
    int unexplained = 0;
    EACH_ITEM (entry, entries) {
        if (!finding->foreign)
            find_gap(draft, record, entry, control, 0);
        unexplained += !json_text_at(entry, "gap");
    }
    bool explained = true;
    EACH_ITEM (entry, entries) {
        if (!control && !finding->foreign && !json_text_at(entry, "gap"))
            find_gap(draft, record, entry, control, unexplained);
        explained &= json_text_at(entry, "gap") != NULL;
    }
    json_array_extend(list_at(draft->row, control ? "blocked_by" : "findings"), entries);
    return explained;
}

/* Notes what a gap names and yet held, and says whether there was any. */
static bool add_closed(const RowDraft *draft, const Record *record)
{
    bool any = false;
    EACH_ITEM (naming, draft->named) {
        const char *label = field(naming, "entry.label");
        bool expectation_held = names_case(naming, "findings", record) && labels_have(record->held, label) &&
                                !record_finding(record, label);
        bool control_held = names_case(naming, "blocks", record) && labels_have(record->controls, label) &&
                            !(record->blocked_by && g_str_equal(record->blocked_by->label, label));
        if ((expectation_held || control_held) &&
            gap_applies(json_object_get(naming, "gap"), draft->pins, mode_of(record))) {
            json_array_append_new(list_at(draft->row, "closed"),
                                  json_pack("{s:s, s:s, s:s, s:s}", "case", record->name, "label", label,
                                            "gap", field(naming, "gap.id"), "bridge", mode_of(record)));
            any = true;
        }
    }
    return any;
}

static Verdict judge_record(const RowDraft *draft, json_t *item, const Record *record, bool stable)
{
    if (record_trouble(record))
        return VERDICT_ERROR;
    Verdict verdict = record->status == STATUS_ABSENT ? VERDICT_ABSENT : VERDICT_PASS;
    EACH_OF (const Finding, finding, record->findings) {
        Verdict own = add_finding(draft, record, finding)           ? VERDICT_XFAIL
                      : is_advice(draft, finding) && !draft->strict ? VERDICT_ADVICE
                                                                    : VERDICT_FAIL;
        verdict = MAX(verdict, own);
    }
    bool explained = true;
    if (record->status == STATUS_BLOCKED) {
        explained = add_finding(draft, record, record->blocked_by);
        json_object_set_new(item, "explained", json_boolean(explained));
        verdict = MAX(verdict, VERDICT_BLOCKED);
    }
    if (!stable || record->status == STATUS_UNSTABLE)
        return VERDICT_UNSTABLE;
    bool could_show = !record->foreign && (draft->whole_run || !g_str_equal(record->name, MONITOR_CASE));
    return could_show && add_closed(draft, record) && explained ? MAX(verdict, VERDICT_XPASS) : verdict;
}

static void add_voided(json_t *item, const GPtrArray *repeats)
{
    EACH_OF (const Record, repeat, repeats) {
        json_auto_t *whole = repeat->voided->len ? record_to_json(repeat) : NULL;
        if (whole)
            json_array_extend(list_at(item, "voided"), json_at(whole, "voided"));
    }
}

static json_t *judge_case(const RowDraft *draft, const GPtrArray *repeats)
{
    const Record *record = most_telling(repeats);
    g_autofree char *unstable = disagreement(repeats);
    json_auto_t *whole = record_to_json(record);
    json_t *item = json_pack("{s:s, s:n}", "case", record->name, "verdict");
    fields_copy(item, whole,
                NAMES("status", "bridge", "via", "reason", "seconds", "stack", "stands_in_for", "reused"));
    Verdict verdict = judge_record(draft, item, record, !unstable);
    json_object_set_new(item, "verdict", json_string(verdict_name(verdict)));

    const char *trouble = NULL;
    EACH_OF (const Record, repeat, repeats)
        trouble = trouble ?: record_trouble(repeat);
    if (trouble)
        json_object_set_new(item, "reason", json_string(trouble));
    if (trouble && !verdict_is_unexplained(item))
        json_object_update_new(item, json_pack("{s:s, s:s}", "verdict", "error", "status", "error"));
    if (unstable)
        json_object_update_new(item, json_pack("{s:s, s:s}", "status", "unstable", "reason", unstable));
    if (count_repeats(repeats) > 1)
        json_object_set_new(item, "repeats", json_integer(count_repeats(repeats)));
    add_voided(item, repeats);
    fields_copy(item, whole, NAMES("held", "controls", "traceback", "frames"));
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

json_t *results_row(const json_t *clause, const GPtrArray *records, const Gaps *gaps, const json_t *facts)
{
    const char *id = field(clause, "id");
    json_t *row = json_object();
    fields_copy(row, clause, NAMES("id", "level", "role", "summary", "link", "exempt"));
    json_object_set_new(row, "verdict", json_string(json_object_get(row, "exempt") ? "exempt" : "untested"));
    list_at(row, "findings");

    g_autoptr(GPtrArray) own = g_ptr_array_new();
    EACH_OF (Record, record, records)
        if (g_str_equal(record->clause, id))
            g_ptr_array_add(own, record);
    /* Records come in the order in which workers finish. */
    g_ptr_array_sort(own, by_case_and_mode);
    RowDraft draft = {row,
                      gaps ? gaps_naming(gaps, id) : NULL,
                      json_object_get(facts, "pins"),
                      .whole_run = results_are_whole(facts),
                      .advises = json_at(facts, "subject") && field_is(row, "level", "SHOULD"),
                      .strict = json_is_true(json_at(facts, "strict"))};
    json_t *cases = json_array();
    g_autoptr(GPtrArray) repeats = g_ptr_array_new();
    EACH_OF (Record, record, own) {
        g_ptr_array_add(repeats, record);
        if (record_index + 1 < own->len && are_repeats(record, own->pdata[record_index + 1]))
            continue;
        if (record->file && !(json_at(row, "file") && g_str_equal(record->name, MONITOR_CASE)))
            json_object_update_new(row, json_pack("{s:s, s:i}", "file", record->file, "line", record->line));
        json_array_append_new(cases, judge_case(&draft, repeats));
        g_ptr_array_set_size(repeats, 0);
    }
    json_object_set_new(row, "cases", cases);
    show_worst(row);
    return row;
}

Record *results_record(const json_t *row, const json_t *item)
{
    json_auto_t *json = json_copy((json_t *)item), *findings = json_array();
    fields_copy(json, row, NAMES("file", "line"));
    EACH_ITEM (finding, json_object_get(row, "findings"))
        if (fields_equal(finding, item, NAMES("case", "bridge")))
            json_array_append(findings, finding);
    json_object_update_new(
        json,
        json_pack("{s:s, s:O, s:O*, s:i}", "clause", field(row, "id"), "findings", findings, "blocked_by",
                  item_like(json_object_get(row, "blocked_by"), item, NAMES("case", "bridge")), "repeats",
                  1));
    return record_from_json(json);
}
