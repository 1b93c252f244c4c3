#include "report/failure.h"

#include "matrix/record.h"
#include "matrix/verdict.h"
#include "report/citation.h"

enum {
    LONGEST_LINE = 600,
    LONGEST_FRAME = 300, /* report.html has them whole */
    IDS_SHOWN = 3
};

static void put_cut(GString *out, const char *name, const char *text, size_t longest)
{
    if (!text || !*text)
        return;
    g_string_append_printf(out, "    %-9s ", name);
    put_line(out, text, longest);
    g_string_append_c(out, '\n');
}

static void put_detail(GString *out, const char *name, const char *text)
{
    put_cut(out, name, text, LONGEST_LINE);
}

static void put_details(GString *out, const char *name, const json_t *texts)
{
    EACH_ITEM (text, texts)
        put_cut(out, text_index ? "" : name, json_string_value(text), LONGEST_FRAME);
}

static void put_case_name(GString *out, const json_t *results, const json_t *item)
{
    g_string_append(out, "case ");
    put_line(out, field(item, "case"), LONGEST_LINE);
    if (field_is(results, "bridge", "both"))
        g_string_append(out, field_is(item, "bridge", "off") ? ", bridge off" : ", bridge on");
}

static void put_gap(GString *out, const json_t *results, const json_t *fault)
{
    const char *id = json_text_at(fault, "gap") ?: json_text_at(fault, "near_gap");
    if (!id)
        return;
    const json_t *gap = json_object_get(json_object_get(results, "gaps"), id);
    g_autofree char *text =
        json_text_at(fault, "gap")
            ? g_strdup_printf("%s%s: %s", id,
                              json_at(fault, "carried") ? ", carried from an earlier version" : "",
                              field(gap, "summary"))
        : !*field(gap, "cause")
            ? g_strdup_printf("none: %s is a draft that has no cause yet", id)
            : g_strdup_printf("none: %s names this, but only for %s %s%s%s", id, field(gap, "package"),
                              field(gap, "versions"), json_text_at(gap, "bridge") ? " with the bridge " : "",
                              field(gap, "bridge"));
    put_detail(out, "gap", text);
}

static void put_fault(GString *out, const json_t *results, const json_t *fault, const char *kind,
                      bool in_full)
{
    g_string_append(out, "  ");
    if (json_text_at(fault, "file")) {
        put_line(out, field(fault, "file"), LONGEST_LINE);
        g_string_append_printf(out, ":%d: ", field_int(fault, "line"));
    }
    put_case_name(out, results, fault);
    g_string_append_printf(out, ": %s", kind);
    put_line(out, field(fault, "label"), LONGEST_LINE);
    g_string_append_c(out, '\n');
    if (!in_full && json_at(fault, "advice"))
        put_detail(out, "seen", field(fault, "seen"));
    if (in_full) {
        put_details(out, "sent", json_object_get(fault, "sent"));
        if (!field_is(fault, "expected", field(fault, "label")))
            put_detail(out, "expected", field(fault, "expected"));
        put_detail(out, "was", field(fault, "was"));
        put_detail(out, json_text_at(fault, "was") ? "now" : "seen", field(fault, "seen"));
        put_details(out, "near", json_object_get(fault, "near"));
        put_detail(out, "from", json_text_at(fault, "package") ?: field(fault, "sender"));
    }
    put_gap(out, results, fault);
}

static void put_block(GString *out, const json_t *results, const json_t *item, const char *what,
                      const char *text)
{
    g_string_append(out, "  ");
    put_case_name(out, results, item);
    g_string_append_printf(out, ": %s\n", what);
    put_indented(out, "    ", text);
}

static void put_case_notes(GString *out, const json_t *results, const json_t *row, bool all)
{
    json_auto_t *shown = json_array();
    EACH_ITEM (item, json_object_get(row, "cases")) {
        if (verdict_of(item) == VERDICT_UNSTABLE)
            put_block(out, results, item, "unstable", field(item, "reason"));
        const char *traceback = field(item, "traceback");
        if (*traceback && (all || verdict_is_unexplained(item)) && !has_text(shown, traceback)) {
            put_block(out, results, item, "a service logged", traceback);
            json_array_append_new(shown, json_string(traceback));
        }
    }
}

void put_failure(GString *out, const json_t *results, const json_t *row, const json_t *findings, bool all)
{
    put_citation(out, row);
    EACH_ITEM (finding, findings ?: json_object_get(row, "findings"))
        put_fault(out, results, finding, json_at(finding, "advice") ? "advice: " : "",
                  all || !(json_text_at(finding, "gap") || verdict_of(row) == VERDICT_ADVICE));
    EACH_ITEM (control, json_object_get(row, "blocked_by"))
        put_fault(out, results, control, "the control failed: ", all || !json_text_at(control, "gap"));
    EACH_ITEM (closed, json_object_get(row, "closed"))
        put_fault(out, results, closed, "holds, although a gap names it: ", false);
    put_case_notes(out, results, row, all);
    if (json_at(results, "trace"))
        return;
    g_string_append(out, "  rerun: ");
    /* A monitor's finding arose in the traffic of other rows too. */
    bool monitored = field_is(findings ?: json_at(row, "findings"), "0.case", MONITOR_CASE);
    put_rerun(out, results, field(row, "id"));
    const char *where = monitored ? json_text_at(findings ?: json_at(row, "findings"), "0.near.0") : NULL;
    if (where && g_regex_match_simple("^in [A-Z0-9-]+/[\\w./-]+ ", where, 0, 0))
        g_string_append_printf(out, " %.*s", (int)strcspn(where + strlen("in "), " "), where + strlen("in "));
    g_string_append_c(out, '\n');
}

json_t *carried_gaps(const json_t *results)
{
    json_t *lines = json_array();
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        for (const char *const *list = NAMES("findings", "blocked_by"); *list; list++) {
            EACH_ITEM (fault, json_object_get(row, *list)) {
                const json_t *gap = json_object_get(json_object_get(results, "gaps"), field(fault, "gap"));
                g_autofree char *line = g_strdup_printf("%s, recorded for %s %s", field(fault, "gap"),
                                                        field(gap, "package"), field(gap, "versions"));
                if (json_at(fault, "carried") && !has_text(lines, line))
                    json_array_append_new(lines, json_string(line));
            }
        }
    }
    return lines;
}

json_t *parts_not_judged(const json_t *rows)
{
    json_t *lines = json_array();
    EACH_ITEM (row, rows) {
        EACH_ITEM (item, json_object_get(row, "cases")) {
            g_autofree char *line = g_strdup_printf("%s: %s", field(item, "case"), field(item, "reason"));
            if (field_is(row, "level", "PRACTICE") && strstr(field(item, "case"), ": ") &&
                *field(item, "reason") && verdict_of(item) != VERDICT_ERROR && !has_text(lines, line))
                json_array_append_new(lines, json_string(line));
        }
    }
    return lines;
}

void put_rerun(GString *out, const json_t *results, const char *id)
{
    g_string_append(out, "ovos-conform run ");
    put_word(out, id);
    EACH_ITEM (option, json_object_get(results, "rerun_options")) {
        g_string_append_c(out, ' ');
        put_word(out, json_string_value(option) ?: "");
    }
}

static void add_error(json_t *reasons, const json_t *item, const json_t *row)
{
    json_t *ids = list_at(reasons, json_text_at(item, "reason") ?: "no reason was recorded");
    if (!has_text(ids, field(row, "id")))
        json_array_append(ids, json_object_get(row, "id"));
}

json_t *errors_by_reason(const json_t *rows)
{
    json_t *reasons = json_object();
    EACH_ITEM (row, rows) {
        if (verdict_of(row) == VERDICT_ERROR)
            add_error(reasons, row, row);
        EACH_ITEM (item, json_object_get(row, "cases"))
            if (verdict_of(item) == VERDICT_ERROR)
                add_error(reasons, item, row);
    }
    return reasons;
}

void put_some_ids(GString *out, const json_t *ids)
{
    for (size_t i = 0; i < MIN(json_array_size(ids), IDS_SHOWN); i++) {
        g_string_append(out, i ? ", " : "");
        put_line(out, json_string_value(json_array_get(ids, i)), LONGEST_LINE);
    }
    if (json_array_size(ids) > IDS_SHOWN)
        g_string_append_printf(out, " and %zu more", json_array_size(ids) - IDS_SHOWN);
}

void put_voided(GString *out, const json_t *cause)
{
    put_count(out, (size_t)field_int(cause, "attempts"), "attempt");
    put_line(g_string_append(out, ": "), field(cause, "reason"), LONGEST_LINE);
    if (!json_text_at(cause, "gap"))
        return;
    put_line(g_string_append(out, " ("), field(cause, "gap"), LONGEST_LINE);
    put_count(g_string_append(out, ", "), (size_t)field_int(cause, "times"), "time");
    g_string_append_c(out, ')');
}
