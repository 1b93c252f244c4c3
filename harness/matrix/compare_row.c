#include "matrix/compare_row.h"

#include "matrix/faults.h"
#include "matrix/fields.h"
#include "matrix/results.h"

typedef struct {
    RowPair rows;
    json_t *changes; /* by class */
} Pair;

const char *reach_of(const json_t *item)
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

static const char *const *case_names(const Pair *pair)
{
    static const char *const names[][3] = {{"case"}, {"case", "bridge"}};
    return names[pair->rows.both_modes];
}

static const json_t *same_case(const Pair *pair, const json_t *row, const json_t *like)
{
    return item_like(json_object_get(row, "cases"), like, case_names(pair));
}

/* Gives the row's change of that class. `item` is NULL, or a case or a finding. */
G_GNUC_PRINTF(4, 5)
static json_t *say(const Pair *pair, const char *class, const json_t *item, const char *format, ...)
{
    if (!json_object_get(pair->changes, class)) {
        json_t *change = json_object();
        fields_copy(change, pair->rows.after ?: pair->rows.before,
                    NAMES("id", "level", "summary", "link", "quote"));
        json_object_update_new(change, json_pack("{s:s, s:s, s:[], s:[], s:[]}", "from",
                                                 json_text_at(pair->rows.before, "verdict") ?: "new", "to",
                                                 json_text_at(pair->rows.after, "verdict") ?: "gone", "why",
                                                 "findings", "cases"));
        json_object_set_new(pair->changes, class, change);
    }
    json_t *change = json_object_get(pair->changes, class);
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    if (!has_text(json_at(change, "why"), json_string_value(text)))
        json_array_append(json_at(change, "why"), text);
    json_auto_t *named = json_object();
    fields_copy(named, item, NAMES("case", "bridge"));
    if (item && !item_like(json_at(change, "cases"), named, NAMES("case", "bridge")))
        json_array_append(json_at(change, "cases"), named);
    return change;
}

static void add_finding(json_t *change, const json_t *finding, const char *other_side, const char *text)
{
    json_t *copy = json_copy((json_t *)finding);
    json_object_set_new(copy, other_side, json_text(text));
    json_array_append_new(json_at(change, "findings"), copy);
}

/* The row's findings under the same check. */
static json_t *of_check(const Pair *pair, const json_t *row, const json_t *like)
{
    json_t *found = json_array();
    EACH_ITEM (finding, json_object_get(row, "findings"))
        if (fields_equal(finding, like, case_names(pair)) && fields_equal(finding, like, NAMES("label")))
            json_array_append(found, finding);
    return found;
}

static bool is_within(const char *path, const char *outer)
{
    return g_str_has_prefix(path, outer) && (!path[strlen(outer)] || path[strlen(outer)] == '.');
}

/* The fault among `others` that is about the same thing, or NULL. One of a whole value is about all of it,
 * unless the check lists its faults. */
static const char *counterpart(const json_t *finding, const json_t *own, const json_t *others)
{
    g_autofree char *subject = fault_subject(field(finding, "seen"));
    EACH_ITEM (other, others) {
        g_autofree char *theirs = fault_subject(field(other, "seen"));
        bool whole = (!subject && json_array_size(own) == 1 && (theirs || json_array_size(others) == 1)) ||
                     (!theirs && json_array_size(others) == 1 && subject) ||
                     field_is(other, "seen", "missing") || field_is(finding, "seen", "missing");
        if (!item_like(own, other, NAMES("seen")) &&
            (whole || faults_left_unnamed(field(other, "seen")) ||
             (subject && theirs && (is_within(subject, theirs) || is_within(theirs, subject)))))
            return field(other, "seen");
    }
    return NULL;
}

/* Results that list no checks say only that a case was judged. */
static bool held_in(const json_t *item, const json_t *finding)
{
    if (!json_object_get(item, "held") || json_is_true(json_object_get(finding, "fatal")))
        return reached(item, "judged");
    return has_text(json_object_get(item, "held"), field(finding, "label"));
}

static void class_later_finding(const Pair *pair, const json_t *finding)
{
    json_auto_t *was = of_check(pair, pair->rows.before, finding),
                *now = of_check(pair, pair->rows.after, finding);
    if (item_like(was, finding, NAMES("seen")))
        return;
    const json_t *earlier = field_size(pair->rows.before, "cases")
                                ? same_case(pair, pair->rows.before, finding)
                                : pair->rows.before;
    const char *other = counterpart(finding, now, was);
    if (other && field_is(finding, "seen", "missing"))
        add_finding(say(pair, "worse", finding, "a frame that was wrong no longer comes"), finding, "was",
                    other);
    else if (other)
        add_finding(say(pair, "changed", finding, "it fails in another way"), finding, "was", other);
    else if (json_array_size(was) || held_in(earlier, finding))
        add_finding(say(pair, "worse", finding, "a new finding"), finding, "was", "held");
    else if (reached(earlier, "error"))
        say(pair, "unjudged", finding, "it fails, and the earlier run could not judge it");
    else
        add_finding(say(pair, "new", finding, "a check that was not reached before fails"), finding, "was",
                    "not reached");
}

static void class_earlier_finding(const Pair *pair, const json_t *finding)
{
    json_auto_t *was = of_check(pair, pair->rows.before, finding),
                *now = of_check(pair, pair->rows.after, finding);
    const json_t *later =
        field_size(pair->rows.after, "cases") ? same_case(pair, pair->rows.after, finding) : pair->rows.after;
    if (reached(later, "judged") && !item_like(now, finding, NAMES("seen")) &&
        !counterpart(finding, was, now))
        add_finding(say(pair, "better", finding, "a finding is gone"), finding, "now", "holds");
}

static bool was_checked(const Pair *pair, const json_t *row, const json_t *item, const json_t *label)
{
    json_auto_t *like = json_pack("{s:O}", "label", label);
    fields_copy(like, item, NAMES("case", "bridge"));
    json_auto_t *findings = of_check(pair, row, like);
    return json_array_size(findings) || has_text(json_object_get(item, "held"), field(label, ""));
}

/* An expectation that held and is no longer reached, or NULL. If others stand in its place in a case that was
 * judged, the suite has taken another way, or has been reworded. */
static const char *dropped_check(const Pair *pair, const json_t *earlier, const json_t *later)
{
    EACH_ITEM (label, reached(later, "judged") ? json_object_get(later, "held") : NULL)
        if (!was_checked(pair, pair->rows.before, earlier, label))
            return NULL;
    EACH_ITEM (label, json_object_get(earlier, "held"))
        if (!was_checked(pair, pair->rows.after, later, label))
            return field(label, "");
    return NULL;
}

static const json_t *failed_control(const Pair *pair, const json_t *row, const json_t *item)
{
    return item_like(json_object_get(row, "blocked_by"), item, case_names(pair));
}

static void class_case(const Pair *pair, const json_t *item)
{
    const json_t *earlier = same_case(pair, pair->rows.before, item);
    const char *name = field(item, "case"), *was = reach_of(earlier), *now = reach_of(item);
    const json_t *old_control = failed_control(pair, pair->rows.before, item);
    const json_t *control = failed_control(pair, pair->rows.after, item);
    bool steady = !reached(earlier, "unstable") && !reached(item, "unstable");
    if (reached(item, "error"))
        say(pair, "unjudged", item, "%s", json_text_at(item, "reason") ?: "the harness could not judge it");
    else if (reached(earlier, "error") && is_lost(item) && !reached(item, "absent"))
        say(pair, "unjudged", item, "it is %s, and the earlier run could not judge it", now);
    else if (reached(earlier, "judged") && is_lost(item))
        say(pair, "worse", item, "case %s was judged and is now %s", name, now);
    else if (reached(earlier, "judged") && json_text_at(item, "via") && !json_text_at(earlier, "via"))
        say(pair, "worse", item, "moved to the legacy dialect");
    else if (earlier && steady && dropped_check(pair, earlier, item))
        say(pair, "worse", item, "case %s no longer reaches \"%s\", which held", name,
            dropped_check(pair, earlier, item));
    else if (earlier && is_lost(earlier) && reached(item, "judged"))
        say(pair, "better", item, "case %s was %s and is now judged", name, was);
    else if (reached(item, "judged") && json_text_at(earlier, "via") && !json_text_at(item, "via"))
        say(pair, "better", item, "moved to the spec's dialect");
    else if (control && old_control && !fields_equal(control, old_control, NAMES("label")))
        say(pair, "changed", item, "case %s was blocked at \"%s\", and is now at \"%s\"", name,
            field(old_control, "label"), field(control, "label"));
    else if (earlier && is_lost(earlier) && is_lost(item) && strcmp(was, now) != 0)
        say(pair, "changed", item, "case %s was %s and is now %s", name, was, now);
    else if (!earlier && is_lost(item) && !reached(item, "absent") && field_size(pair->rows.before, "cases"))
        say(pair, "new", item, "case %s is new, and %s", name, now);
}

/* A fail or an xpass may hide a case that is blocked. */
static bool wholly_judged(const json_t *row)
{
    EACH_ITEM (item, json_object_get(row, "cases"))
        if (!reached(item, "judged") && !reached(item, "absent"))
            return false;
    return reached(row, "judged");
}

/* What only the row's own fields show: one side has no cases, or other ones. */
static void class_row(const Pair *pair)
{
    const json_t *before = pair->rows.before, *after = pair->rows.after;
    bool judged = before && (field_size(after, "cases") ? wholly_judged(before) : row_was_judged(before));
    bool said = json_object_get(pair->changes, "worse") || json_object_get(pair->changes, "unjudged");
    if (pair->rows.race)
        say(pair, "worse", NULL, "%s", pair->rows.race);
    if (said)
        return;
    if (judged && is_lost(after))
        say(pair, "worse", NULL, "was judged and is now %s", reach_of(after));
    else if (judged && json_text_at(after, "via") && !json_text_at(before, "via"))
        say(pair, "worse", NULL, "moved to the legacy dialect");
    else if (reached(after, "error"))
        say(pair, "unjudged", NULL, "%s", json_text_at(after, "reason") ?: "the harness could not judge it");
    else if (reached(before, "error") && is_lost(after) && !field_size(before, "cases"))
        say(pair, "unjudged", NULL, "it is %s, and the earlier run could not judge it", reach_of(after));
    else if (before && is_lost(before) && !field_size(before, "cases") && reached(after, "judged") &&
             !field_size(after, "findings"))
        say(pair, "better", NULL, "was %s and is now judged", reach_of(before));
    else if (!field_size(before, "cases") && !reached(before, "error") && verdict_is_unexplained(after) &&
             is_lost(after) && strcmp(reach_of(before), reach_of(after)) != 0)
        say(pair, "new", NULL, "it is new, and %s", reach_of(after));
}

static json_t *cause_of(const Pair *pair, const json_t *change)
{
    const json_t *fault =
        json_at(change, "findings.0") ?: failed_control(pair, pair->rows.after, json_at(change, "cases.0"));
    const json_t *item = fault ? NULL : same_case(pair, pair->rows.after, json_at(change, "cases.0"));
    g_autofree char *cause = fault ? fault_cause(fault) : NULL;
    return json_text(cause ?: json_text_at(item, "voided.0.reason") ?: field(change, "why.0"));
}

void compare_row(json_t *comparison, RowPair rows)
{
    json_auto_t *changes = json_object();
    Pair pair = {rows, changes};
    EACH_ITEM (finding, json_object_get(rows.after, "findings"))
        class_later_finding(&pair, finding);
    EACH_ITEM (finding, json_object_get(rows.before, "findings"))
        class_earlier_finding(&pair, finding);
    EACH_ITEM (item, json_object_get(rows.after, "cases"))
        class_case(&pair, item);
    class_row(&pair);
    json_t *worse = json_object_get(changes, "worse");
    if (worse)
        json_object_set_new(worse, "cause", cause_of(&pair, worse));
    EACH_MEMBER (class, change, changes)
        json_array_append(list_at(comparison, class), change);
}
