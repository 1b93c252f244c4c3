#include "base/version.h"
#include "matrix/faults.h"
#include "matrix/fields.h"
#include "matrix/gap_edits.h"
#include "matrix/results.h"

/* A release from before the gap says nothing about whether it has closed. */
static bool run_can_tell(const json_t *gap, const json_t *results)
{
    const char *version = gap_version_in(gap, json_object_get(results, "pins"));
    bool satisfied = false;
    if (!version)
        return gap_is_draft(gap);
    if (version_satisfies(version, field(gap, "versions"), &satisfied) && satisfied)
        return true;
    g_auto(GStrv) clauses = g_strsplit(field(gap, "versions"), ",", -1);
    for (char **clause = clauses; *clause; clause++) {
        const char *bound = g_strchomp(g_strdelimit(*clause, "*", '0'));
        if (version_compare(version, bound + strspn(bound, "<>=!~ ")) < 0)
            return false;
    }
    return true;
}

static bool case_is_clear(const json_t *row, const json_t *item, const json_t *naming)
{
    bool control = field_is(naming, "list", "blocks");
    const char *label = field(naming, "entry.label");
    const char *seen = field(naming, "entry.seen");
    bool checked = has_text(json_object_get(item, control ? "controls" : "held"), label);
    EACH_ITEM (fault, json_object_get(row, control ? "blocked_by" : "findings")) {
        if (!fields_equal(fault, item, NAMES("case", "bridge")) || !field_is(fault, "label", label))
            continue;
        if (control || field_is(fault, "seen", seen) || faults_left_unnamed(seen))
            return false;
        checked = true;
    }
    return field_is(item, "status", "judged") || (field_is(item, "status", "blocked") && checked);
}

static bool is_closed(const json_t *results, const json_t *row, const json_t *naming)
{
    const json_t *gap = json_object_get(naming, "gap");
    if (field_is(naming, "entry.case", MONITOR_CASE) && !results_are_whole(results))
        return false;
    bool mode_judged = false, case_ran = false;
    EACH_ITEM (item, json_object_get(row, "cases")) {
        const char *mode = json_text_at(item, "bridge") ?: "on";
        bool own_mode = strcmp(mode, json_text_at(gap, "bridge") ?: "on") == 0;
        /* A monitor is judged where no suite ran, so it does not show that a suite has lost a case. */
        mode_judged |=
            own_mode && field_is(item, "status", "judged") && !field_is(item, "case", MONITOR_CASE);
        if (!field_is(item, "case", field(naming, "entry.case")) || !gap_covers_mode(gap, mode))
            continue;
        if (!case_is_clear(row, item, naming))
            return false;
        case_ran |= own_mode;
    }
    bool case_is_gone = mode_judged && !json_text_at(results, "tier");
    return (case_ran || case_is_gone) && run_can_tell(gap, results);
}

static bool is_replaced(const json_t *naming)
{
    EACH_ITEM (other, json_at(naming, "gap.findings"))
        if (other != json_at(naming, "entry") &&
            fields_equal(other, json_at(naming, "entry"), NAMES("clause", "case", "label")))
            return true;
    return false;
}

static void prune(Gaps *gaps, const json_t *results, const json_t *rows, const char *replacing, GString *log)
{
    EACH_ITEM (row, rows) {
        EACH_ITEM (naming, gaps_naming(gaps, field(row, "id"))) {
            if (!is_closed(results, row, naming) ||
                (replacing && !(field_is(naming, "gap.id", replacing) && is_replaced(naming))))
                continue;
            const char *id = field(naming, "gap.id");
            g_string_append_printf(log, "%s: - %s, case %s, \"%s\"\n", id, field(row, "id"),
                                   field(naming, "entry.case"), field(naming, "entry.label"));
            if (gaps_remove_entry(gaps, json_object_get(naming, "gap"), json_object_get(naming, "entry")))
                g_string_append_printf(log, "%s: closed\n", id);
        }
    }
}

void gaps_prune(Gaps *gaps, const json_t *results, const json_t *rows, GString *log)
{
    prune(gaps, results, rows, NULL, log);
}

void gaps_drop_replaced(Gaps *gaps, const json_t *results, const json_t *rows, const char *gap, GString *log)
{
    prune(gaps, results, rows, gap, log);
}
