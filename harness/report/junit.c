#include "matrix/results.h"
#include "report/failure.h"
#include "report/formats.h"

typedef struct {
    int failures, errors, skipped;
    double seconds;
} Counts;

/* The element that marks a row, which follows the run's exit code; NULL for a success. */
static const char *mark_of(const json_t *results, const json_t *row, Counts *counts)
{
    Verdict verdict = verdict_of(row);
    if (verdict_is_unexplained(row) ||
        (field_size(row, "closed") && json_is_true(json_at(results, "strict")))) {
        counts->failures++;
        return "failure";
    }
    if (verdict == VERDICT_ERROR) {
        counts->errors++;
        return "error";
    }
    if (verdict == VERDICT_PASS || verdict == VERDICT_XPASS)
        return NULL;
    counts->skipped++;
    return "skipped";
}

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    put_xml(out, value);
    g_string_append_c(out, '"');
}

static const char *headline_of(const json_t *row)
{
    for (const char *const *list = NAMES("findings", "blocked_by"); *list; list++)
        EACH_ITEM (fault, json_object_get(row, *list))
            if (!json_text_at(fault, "gap"))
                return field(fault, "label");
    for (const char *const *path = NAMES("reason", "exempt.reason", "blocked_by.0.gap", "findings.0.gap");
         *path; path++)
        if (json_text_at(row, *path))
            return field(row, *path);
    return field(row, "summary");
}

static void put_mark(GString *out, const json_t *results, const json_t *row, const char *mark)
{
    g_autoptr(GString) message = g_string_new(field(row, "verdict"));
    put_line(g_string_append(message, ": "), headline_of(row), 200);
    g_autoptr(GString) body = g_string_new(field(row, "summary"));
    g_string_append_c(body, '\n');
    if (verdict_of(row) == VERDICT_ERROR)
        put_indented(body, "  ", field(row, "reason"));
    if (field_size(row, "cases"))
        put_failure(body, results, row, NULL, false);

    g_string_append_printf(out, "<%s", mark);
    put_attribute(out, "type", field(row, "verdict"));
    put_attribute(out, "message", message->str);
    put_xml(g_string_append_c(out, '>'), body->str);
    g_string_append_printf(out, "</%s>", mark);
}

/* As Maven Surefire writes the earlier tries of a test that ended well, and of one that did not. */
static void put_reruns(GString *out, const json_t *row, bool failed)
{
    const char *element = failed ? "rerunFailure" : "flakyFailure";
    EACH_ITEM (item, json_object_get(row, "cases")) {
        EACH_ITEM (voided, json_object_get(item, "voided")) {
            g_autofree char *story =
                g_strdup_printf("case %s: %s", field(item, "case"), field(voided, "showed"));
            g_autofree char *message =
                g_strjoin(": ", field(voided, "reason"), json_text_at(voided, "gap"), NULL);
            g_string_append_printf(out, "<%s type=\"rerun\"", element);
            put_attribute(out, "message", message);
            put_xml(g_string_append(out, "><stackTrace>"), story);
            g_string_append_printf(out, "</stackTrace></%s>", element);
        }
    }
}

static void put_row(GString *out, const json_t *results, const char *spec, const json_t *row, Counts *counts)
{
    double seconds = 0;
    EACH_ITEM (item, json_object_get(row, "cases"))
        seconds += json_number_value(json_object_get(item, "seconds"));
    counts->seconds += seconds;

    put_attribute(g_string_append(out, "  <testcase"), "classname", spec);
    put_attribute(out, "name", field(row, "id"));
    if (json_text_at(row, "file")) {
        put_attribute(out, "file", field(row, "file"));
        g_string_append_printf(out, " line=\"%d\"", field_int(row, "line"));
    }
    g_string_append_printf(out, " time=\"%.3f\">", seconds);
    if (row_is_legacy_pass(row))
        g_string_append(out, "<properties><property name=\"via\" value=\"legacy\"/></properties>");
    const char *mark = mark_of(results, row, counts);
    if (mark)
        put_mark(out, results, row, mark);
    put_reruns(out, row, mark && !g_str_equal(mark, "skipped"));
    g_string_append(out, "</testcase>\n");
}

static void put_opening(GString *out, const char *element, const char *name, const json_t *rows,
                        Counts counts)
{
    g_string_append_printf(out, "<%s", element);
    put_attribute(out, "name", name);
    g_string_append_printf(
        out, " tests=\"%zu\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.3f\">\n",
        json_array_size(rows), counts.failures, counts.errors, counts.skipped, counts.seconds);
}

char *junit_text(const json_t *results)
{
    const json_t *all = json_object_get(results, "clauses");
    Counts totals = {.seconds = json_number_value(json_object_get(results, "seconds"))};
    EACH_ITEM (row, all)
        mark_of(results, row, &totals);
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    put_opening(out, "testsuites", "ovos-conform", all, totals);

    json_auto_t *specs = results_by_spec(all);
    EACH_MEMBER (spec, rows, specs) {
        Counts counts = {0};
        g_autoptr(GString) cases = g_string_new(NULL);
        EACH_ITEM (row, rows)
            put_row(cases, results, spec, row, &counts);
        put_opening(g_string_append_c(out, ' '), "testsuite", spec, rows, counts);
        if (results_legacy_passes(rows))
            g_string_append_printf(
                out, "  <properties><property name=\"legacy_passes\" value=\"%zu\"/></properties>\n",
                results_legacy_passes(rows));
        g_string_append_printf(out, "%s </testsuite>\n", cases->str);
    }
    return g_string_free(g_string_append(out, "</testsuites>\n"), false);
}
