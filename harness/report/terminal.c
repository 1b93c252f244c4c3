#include "report/terminal.h"

#include "matrix/compare.h"
#include "report/failure.h"
#include "report/formats.h"
#include "report/report.h"

#include <unistd.h>

enum {
    SLOWEST_SHOWN = 5,
    FINDINGS_SHOWN = 5,
    LONGEST_NOTE = 70,
    WIDEST_ID = 64
};

bool stream_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void put_painted(GString *out, FILE *stream, Verdict verdict, const char *text)
{
    static const char *const colours[VERDICT_COUNT] = {
        [VERDICT_EXEMPT] = "2",  [VERDICT_UNTESTED] = "2", [VERDICT_ABSENT] = "2",
        [VERDICT_PASS] = "32",   [VERDICT_XFAIL] = "33",   [VERDICT_BLOCKED] = "33",
        [VERDICT_XPASS] = "36",  [VERDICT_ERROR] = "1;35", [VERDICT_UNSTABLE] = "1;31",
        [VERDICT_FAIL] = "1;31", [VERDICT_ADVICE] = "33"};
    if (!*(g_getenv("NO_COLOR") ?: "") && stream_is_terminal(stream))
        g_string_append_printf(out, "\033[%sm%s\033[0m", colours[verdict], text);
    else
        g_string_append(out, text);
}

static void put_note(GString *out, const json_t *row)
{
    const char *gap = json_text_at(row, "closed.0.gap") ?: json_text_at(row, "blocked_by.0.gap")
                                                        ?: json_text_at(row, "findings.0.gap");
    const char *notes[] = {verdict_is_unexplained(row) ? NULL : gap,
                           verdict_of(row) == VERDICT_ABSENT ? json_text_at(row, "reason") : NULL,
                           json_text_at(row, "exempt.kind"), json_text_at(row, "via") ? "via legacy" : NULL,
                           json_text_at(row, "bridge")};
    const char *separator = "";
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (notes[i]) {
            put_line(g_string_append(out, separator), notes[i], 2 * (size_t)LONGEST_NOTE);
            separator = "; ";
        }
    }
}

static void put_matrix_row(GString *out, FILE *stream, const json_t *row, int width)
{
    g_autofree char *verdict = g_strdup_printf("  %-9s", field(row, "verdict"));
    put_painted(out, stream, verdict_is_unexplained(row) ? VERDICT_FAIL : verdict_of(row), verdict);
    g_autoptr(GString) note = g_string_new(NULL);
    put_note(note, row);
    g_autofree char *line =
        g_strdup_printf("%-6s %-*s  %s", field(row, "level"), width, field(row, "id"), note->str);
    put_line(out, g_strchomp(line), SIZE_MAX);
    g_string_append_c(out, '\n');
}

static void put_matrix(GString *out, FILE *stream, const json_t *results, json_t *specs)
{
    EACH_MEMBER (spec, rows, specs) {
        const json_t *source = json_object_get(json_object_get(results, "specs"), spec);
        put_line(g_string_append_c(out, '\n'), spec, SIZE_MAX);
        put_line(g_string_append(out, "  "), field(source, "title"), LONGEST_NOTE);
        g_string_append_c(out, '\n');
        int width = 0;
        EACH_ITEM (row, rows)
            width = MAX(width, (int)MIN(strlen(field(row, "id")), WIDEST_ID));
        EACH_ITEM (row, rows)
            put_matrix_row(out, stream, row, width);
    }
}

static void put_heading(GString *out, FILE *stream, Verdict colour, const char *word, const json_t *row)
{
    g_autofree char *capitals = g_ascii_strup(word, -1);
    put_painted(g_string_append_c(out, '\n'), stream, colour, capitals);
    g_autofree char *line =
        g_strdup_printf(" %s (%s)\n  %s\n", field(row, "id"), field(row, "level"), field(row, "summary"));
    put_plain(out, line);
}

static void put_errors(GString *out, FILE *stream, json_t *reasons)
{
    EACH_MEMBER (reason, ids, reasons) {
        put_painted(g_string_append_c(out, '\n'), stream, VERDICT_ERROR, "COULD NOT JUDGE");
        put_some_ids(g_string_append_c(out, ' '), ids);
        put_indented(g_string_append_c(out, '\n'), "  ", reason);
    }
}

static void put_failures(GString *out, FILE *stream, const json_t *results)
{
    const json_t *rows = json_object_get(results, "clauses");
    /* Whoever runs a single clause wants to see its known faults too. */
    bool alone = json_array_size(rows) == 1;
    EACH_ITEM (row, rows) {
        if (verdict_is_unexplained(row) || verdict_of(row) == VERDICT_ADVICE || field_size(row, "closed") ||
            (alone && field_size(row, "findings") + field_size(row, "blocked_by"))) {
            put_heading(out, stream, verdict_of(row), field(row, "verdict"), row);
            put_failure(out, results, row, NULL, alone);
        }
    }
    json_auto_t *reasons = errors_by_reason(rows);
    put_errors(out, stream, reasons);
}

typedef struct {
    double seconds;
    const char *id, *name;
} Timing;

static int slower_first(const void *a, const void *b)
{
    double first = ((const Timing *)a)->seconds, second = ((const Timing *)b)->seconds;
    return (first < second) - (first > second);
}

static void put_slowest(GString *out, const json_t *rows)
{
    g_autoptr(GArray) timings = g_array_new(false, false, sizeof(Timing));
    EACH_ITEM (row, rows) {
        EACH_ITEM (item, json_object_get(row, "cases")) {
            Timing timing = {json_number_value(json_at(item, "seconds")), field(row, "id"),
                             field(item, "case")};
            if (timing.seconds > 0)
                g_array_append_val(timings, timing);
        }
    }
    if (timings->len < 2)
        return;
    g_array_sort(timings, slower_first);
    g_string_append(out, "\nSlowest cases\n");
    for (guint i = 0; i < MIN(timings->len, SLOWEST_SHOWN); i++) {
        const Timing *timing = &g_array_index(timings, Timing, i);
        g_autofree char *line =
            g_strdup_printf("  %5.1f s  %s  %s\n", timing->seconds, timing->id, timing->name);
        put_plain(out, line);
    }
}

static void put_discarded(GString *out, const json_t *results)
{
    json_auto_t *causes = results_voided(json_object_get(results, "clauses"));
    EACH_ITEM (cause, causes) {
        put_voided(g_string_append(out, cause_index ? "  " : "\nDiscarded, and run again\n  "), cause);
        g_string_append_c(out, '\n');
    }
}

static char *copy_text(const json_t *text)
{
    return g_strdup(field(text, ""));
}

static void put_lines(GString *out, const char *heading, const json_t *items,
                      char *(*line_of_item)(const json_t *))
{
    EACH_ITEM (item, items) {
        g_autofree char *line = line_of_item(item);
        g_string_append_printf(out, item_index ? "  " : "\n%s\n  ", heading);
        put_line(out, line, SIZE_MAX);
        g_string_append_c(out, '\n');
    }
}

static void put_spec_totals(GString *out, json_t *specs)
{
    if (json_object_size(specs) < 2)
        return;
    g_string_append_c(out, '\n');
    EACH_MEMBER (spec, rows, specs) {
        g_autofree char *name = g_strdup_printf("%-16s ", spec);
        put_line(out, name, SIZE_MAX);
        put_totals(out, rows);
        g_string_append_c(out, '\n');
    }
}

static Verdict colour_of(ExitCode code)
{
    return code == EXIT_CLEAN ? VERDICT_PASS : code == EXIT_FINDINGS ? VERDICT_FAIL : VERDICT_ERROR;
}

static void finish(GString *out, FILE *stream, ExitCode code, const GString *last_line)
{
    put_painted(g_string_append_c(out, '\n'), stream, colour_of(code), last_line->str);
    fprintf(stream, "%s\n", out->str);
    fflush(stream);
}

void report_print(FILE *stream, const json_t *results)
{
    const json_t *rows = json_object_get(results, "clauses");
    json_auto_t *specs = results_by_spec(rows);
    g_autoptr(GString) out = g_string_new(NULL);
    put_matrix(out, stream, results, specs);
    put_spec_totals(out, specs);
    g_autoptr(GString) bridge = g_string_new(NULL);
    if (put_bridge_totals(bridge, rows))
        g_string_append_printf(out, "\nClauses that hold: %s\n", bridge->str);
    put_slowest(out, rows);
    put_discarded(out, results);
    json_auto_t *carried = carried_gaps(results);
    put_lines(out, CARRIED_HEADING, carried, copy_text);
    json_auto_t *unjudged = parts_not_judged(rows);
    put_lines(out, "Not judged", unjudged, copy_text);
    put_lines(out, "Matchers that decided", json_object_get(results, "matchers"), copy_text);
    put_failures(out, stream, results);
    json_auto_t *practices = results_practices(rows);
    if (json_array_size(practices)) {
        put_totals(g_string_append(out, "\nRows beyond the specs: "), practices);
        g_string_append_c(out, '\n');
    }

    g_autoptr(GString) last = g_string_new(NULL);
    put_count(last, json_array_size(rows), "clause");
    put_totals(g_string_append(last, ": "), rows);
    g_string_append_printf(last, " in %.1f s", json_number_value(json_object_get(results, "seconds")));
    ExitCode code = results_exit_code(results, json_is_true(json_object_get(results, "strict")));
    json_auto_t *errors = errors_by_reason(rows);
    if (code == EXIT_TROUBLE && !json_object_size(errors))
        g_string_append(last, "; no clause was judged");
    finish(out, stream, code, last);
}

static void put_change(GString *out, const json_t *change)
{
    g_autofree char *move = g_strdup_printf("  %s → %s", field(change, "from"), field(change, "to"));
    put_line(out, move, SIZE_MAX);
    EACH_ITEM (why, json_object_get(change, "why"))
        put_line(g_string_append(out, why_index ? "; " : ": "), json_string_value(why), SIZE_MAX);
    g_string_append_c(out, '\n');
}

static void put_moved_pins(GString *out, const json_t *pins)
{
    EACH_ITEM (pin, pins) {
        g_autofree char *line =
            g_strdup_printf("%s  %s  %s → %s\n", pin_index ? "" : "\nPins that moved\n", field(pin, "name"),
                            json_text_at(pin, "from") ?: "none", json_text_at(pin, "to") ?: "none");
        put_plain(out, line);
    }
}

static void put_briefly(GString *out, FILE *stream, Verdict colour, const char *word, const json_t *change)
{
    put_heading(out, stream, colour, word, change);
    put_change(out, change);
    EACH_ITEM (finding, json_object_get(change, "findings")) {
        g_autofree char *line =
            finding_index == FINDINGS_SHOWN
                ? g_strdup_printf("  and %zu more", field_size(change, "findings") - finding_index)
                : g_strdup_printf("  case %s: %s: was %s, now %s", field(finding, "case"),
                                  field(finding, "label"),
                                  json_text_at(finding, "was") ?: field(finding, "seen"),
                                  json_text_at(finding, "now") ?: field(finding, "seen"));
        put_line(out, line, 4 * (size_t)LONGEST_NOTE);
        g_string_append_c(out, '\n');
        if (finding_index == FINDINGS_SHOWN)
            break;
    }
}

/* Of the rows that share a cause, the first is shown in full. */
static void put_worse(GString *out, FILE *stream, const json_t *results, const json_t *changes)
{
    json_auto_t *rows = results_by_id(json_object_get(results, "clauses"));
    EACH_ITEM (change, changes) {
        const json_t *row = json_object_get(rows, field(change, "id"));
        bool opens_group = item_like(changes, change, NAMES("cause")) == change;
        if (opens_group)
            put_line(g_string_append(out, "\nCause: "), field(change, "cause"), 4 * (size_t)LONGEST_NOTE);
        if (!opens_group || !row) {
            put_briefly(out, stream, VERDICT_FAIL, "worse", change);
            continue;
        }
        put_heading(out, stream, VERDICT_FAIL, "worse", change);
        put_change(out, change);
        put_failure(out, results, row, json_object_get(change, "findings"), true);
    }
}

void report_print_comparison(FILE *stream, const json_t *results, const json_t *comparison)
{
    g_autoptr(GString) out = g_string_new(NULL);
    put_worse(out, stream, results, json_object_get(comparison, "worse"));
    json_auto_t *reasons = unjudged_by_reason(comparison);
    put_errors(out, stream, reasons);
    put_lines(out, "Changed on the wire", json_object_get(comparison, "wire"), wire_line);
    put_lines(out, "Changed in cost", json_object_get(comparison, "cost"), cost_line);
    for (const char *const *class = NAMES("changed", "new", "better"); *class; class ++)
        EACH_ITEM (change, json_object_get(comparison, *class))
            put_briefly(out, stream, **class == 'b' ? VERDICT_PASS : VERDICT_XFAIL, *class, change);
    put_moved_pins(out, json_object_get(comparison, "pins"));
    put_discarded(out, results);
    g_autofree char *reach = reach_line(results);
    if (reach)
        g_string_append_printf(out, "\n%s\n", reach);
    g_autoptr(GString) last = g_string_new(NULL);
    put_comparison_headline(last, comparison);
    finish(out, stream, compare_exit_code(comparison), last);
}
