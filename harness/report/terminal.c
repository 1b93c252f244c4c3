#include "report/terminal.h"

#include "matrix/compare.h"
#include "report/brief.h"
#include "report/causes.h"
#include "report/failure.h"
#include "report/formats.h"
#include "report/legacy_topics.h"
#include "report/report.h"
#include "report/standing.h"

#include <unistd.h>

enum {
    MOST_LINES = 84, /* which leaves some of a hundred for the progress */
    LAST_LINES = 6,  /* where the rest is, and the totals */
    LEAST_ROOM = 20,
    FEW_ROWS = 12,
    TABLE_LINES = 20,
    NOTES_SHOWN = 3,
    CHANGES_SHOWN = 6,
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

/* A copy of the row without the findings that `told` holds, which then holds the others. */
static json_t *without_repeats(json_t *row, json_t *told)
{
    json_t *copy = json_copy(row), *findings = json_array();
    EACH_ITEM (finding, json_object_get(row, "findings")) {
        if (!item_like(told, finding, NAMES("file", "line", "case", "label", "seen", "sent"))) {
            json_array_append(findings, finding);
            json_array_append(told, finding);
        }
    }
    json_object_set_new(copy, "findings", findings);
    return copy;
}

static void put_failures(GString *out, FILE *stream, const json_t *results, bool once_each)
{
    const json_t *rows = json_object_get(results, "clauses");
    json_auto_t *told = json_array();
    /* Whoever runs a single clause wants to see its known faults too. */
    bool alone = json_array_size(rows) == 1;
    EACH_ITEM (row, rows) {
        if (verdict_is_unexplained(row) || verdict_of(row) == VERDICT_ADVICE || field_size(row, "closed") ||
            (alone && field_size(row, "findings") + field_size(row, "blocked_by"))) {
            json_auto_t *shown = once_each ? without_repeats(row, told) : json_incref(row);
            put_heading(out, stream, verdict_of(row), field(row, "verdict"), row);
            if (field_size(row, "findings") && !field_size(shown, "findings"))
                g_string_append(out, "  Its findings are listed above.\n");
            put_failure(out, results, shown, NULL, alone);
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

static char *copy_text(const json_t *text)
{
    return g_strdup(field(text, ""));
}

static void put_lines(GString *out, const char *heading, const json_t *items,
                      char *(*line_of_item)(const json_t *), size_t most)
{
    EACH_ITEM (item, items) {
        bool cut = item_index == most && json_array_size(items) > most + 1;
        g_autofree char *line =
            cut ? g_strdup_printf("and %zu more", json_array_size(items) - most) : line_of_item(item);
        g_string_append_printf(out, item_index ? "  " : "\n%s\n  ", heading);
        put_line(out, line, SIZE_MAX);
        g_string_append_c(out, '\n');
        if (cut)
            break;
    }
}

static char *voided_line(const json_t *cause)
{
    GString *line = g_string_new(NULL);
    put_voided(line, cause);
    return g_string_free(line, false);
}

static void put_discarded(GString *out, const json_t *results, size_t most)
{
    json_auto_t *causes = results_voided(json_object_get(results, "clauses"));
    put_lines(out, "Discarded, and run again", causes, voided_line, most);
}

/* What leaves many rows out, such as a package that the lock lacks. */
static void put_absences(GString *out, const json_t *rows)
{
    json_auto_t *reasons = json_object(), *lines = json_array();
    EACH_ITEM (row, rows)
        if (verdict_of(row) == VERDICT_ABSENT)
            json_array_append(list_at(reasons, field(row, "reason")), row);
    EACH_MEMBER (reason, own, reasons)
        if (json_array_size(own) > 1)
            json_array_append_new(lines, json_sprintf("%zu rows: %s", json_array_size(own), reason));
    put_lines(out, "Absent", lines, copy_text, NOTES_SHOWN);
}

static void put_spec_totals(GString *out, json_t *specs)
{
    g_string_append_c(out, '\n');
    EACH_MEMBER (spec, rows, specs) {
        g_autofree char *name = g_strdup_printf("%-16s ", spec);
        put_line(out, name, SIZE_MAX);
        put_totals(out, rows);
        if (results_legacy_passes(rows))
            g_string_append_printf(out, "; %zu of the passes via legacy", results_legacy_passes(rows));
        g_string_append_c(out, '\n');
    }
}

static size_t room_after(const GString *out)
{
    size_t used = lines_in(out) + LAST_LINES;
    return used + LEAST_ROOM < MOST_LINES ? MOST_LINES - used : LEAST_ROOM;
}

/* `example` is a row that was not shown in full, or NULL. */
static void put_where_the_rest_is(GString *out, const json_t *results, Printing how, const char *example)
{
    g_autofree char *page = how.folder ? g_build_filename(how.folder, "report.html", NULL) : NULL;
    g_string_append(out, "\nThe rest: ");
    if (page)
        put_line(out, page, SIZE_MAX);
    g_string_append(out, page ? " has it all, and --verbose prints it.\n" : "--verbose prints it.\n");
    if (example && !json_at(results, "trace")) {
        put_rerun(g_string_append(out, "One row in full: "), results, example);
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

/* A fleet's findings are many authors'. */
static bool is_for_an_author(const json_t *results)
{
    return json_at(results, "subject") && !has_text(json_at(results, "rerun_options"), "--fleet");
}

static void put_overview(GString *out, FILE *stream, const json_t *results, bool verbose)
{
    const json_t *rows = json_object_get(results, "clauses");
    json_auto_t *specs = results_by_spec(rows), *practices = results_practices(rows);
    bool each_row = verbose || json_array_size(rows) <= FEW_ROWS;
    if (each_row)
        put_matrix(out, stream, results, specs);
    if (!each_row || (verbose && json_object_size(specs) > 1))
        put_spec_totals(out, specs);
    put_legacy_passes(out, rows);
    if (json_array_size(practices)) {
        put_totals(g_string_append(out, "\nRows beyond the specs: "), practices);
        g_string_append_c(out, '\n');
    }
    g_autoptr(GString) bridge = g_string_new(NULL);
    if (put_bridge_totals(bridge, rows))
        g_string_append_printf(out, "\nClauses that hold: %s\n", bridge->str);
    g_autoptr(GString) topics = g_string_new(NULL);
    put_legacy_topics(topics, results);
    put_first_lines(out, topics, verbose ? SIZE_MAX : TABLE_LINES);
    if (verbose)
        put_slowest(out, rows);
    if (!each_row)
        put_absences(out, rows);
    size_t most = verbose || is_for_an_author(results) ? SIZE_MAX : NOTES_SHOWN;
    put_discarded(out, results, most);
    json_auto_t *carried = carried_gaps(results), *unjudged = parts_not_judged(rows);
    put_lines(out, CARRIED_HEADING, carried, copy_text, most);
    put_lines(out, "Not judged", unjudged, copy_text, most);
    put_lines(out, "Matchers that decided", json_object_get(results, "matchers"), copy_text, most);
}

static void put_failures_by_cause(GString *out, FILE *stream, const json_t *results, Printing how)
{
    const json_t *rows = json_object_get(results, "clauses");
    json_auto_t *causes = causes_of_rows(rows), *reasons = errors_by_reason(rows);
    size_t room = room_after(out);
    g_autoptr(GString) errors = g_string_new(NULL);
    put_errors_briefly(errors, stream, reasons, json_array_size(causes) ? room / 3 : room);
    put_causes(out, stream, results, causes, room - lines_in(errors));
    put_where_the_rest_is(g_string_append(out, errors->str), results, how, json_text_at(causes, "0.ids.0"));
}

void report_print(FILE *stream, const json_t *results, Printing how)
{
    const json_t *rows = json_object_get(results, "clauses");
    g_autoptr(GString) out = g_string_new(NULL), failures = g_string_new(NULL);
    put_overview(out, stream, results, how.verbose);
    bool for_author = !how.verbose && is_for_an_author(results);
    put_failures(failures, stream, results, for_author);
    if (how.verbose || for_author || json_array_size(rows) == 1 || lines_in(failures) <= room_after(out)) {
        g_string_append(out, failures->str);
        if (!how.verbose && json_array_size(rows) > FEW_ROWS)
            put_where_the_rest_is(out, results, how, NULL);
    } else {
        put_failures_by_cause(out, stream, results, how);
    }
    put_chosen_standings(out, results);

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

static char *pin_line(const json_t *pin)
{
    return g_strdup_printf("%s  %s → %s", field(pin, "name"), json_text_at(pin, "from") ?: "none",
                           json_text_at(pin, "to") ?: "none");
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

static void put_side_effects(GString *out, const json_t *comparison, size_t most)
{
    put_lines(out, "Changed on the wire", json_object_get(comparison, "wire"), wire_line, most);
    put_lines(out, "Changed in cost", json_object_get(comparison, "cost"), cost_line, most);
}

static void put_circumstances(GString *out, const json_t *results, const json_t *comparison, size_t most)
{
    put_lines(out, "Pins that moved", json_object_get(comparison, "pins"), pin_line, most);
    put_discarded(out, results, most);
    put_legacy_passes(out, json_object_get(results, "clauses"));
    g_autofree char *reach = reach_line(results);
    if (reach)
        g_string_append_printf(out, "\n%s\n", reach);
}

static void put_changes(GString *out, FILE *stream, const json_t *results, const json_t *comparison)
{
    put_worse(out, stream, results, json_object_get(comparison, "worse"));
    json_auto_t *reasons = unjudged_by_reason(comparison);
    put_errors(out, stream, reasons);
    put_side_effects(out, comparison, SIZE_MAX);
    for (const char *const *class = NAMES("changed", "new", "better"); *class; class ++)
        EACH_ITEM (change, json_object_get(comparison, *class))
            put_briefly(out, stream, **class == 'b' ? VERDICT_PASS : VERDICT_XFAIL, *class, change);
    put_circumstances(out, results, comparison, SIZE_MAX);
}

/* What is worse gets all the room that the other lists leave. */
static void put_changes_by_cause(GString *out, FILE *stream, const json_t *results, const json_t *comparison,
                                 Printing how)
{
    json_auto_t *worse = causes_of_changes(comparison, "worse"), *reasons = unjudged_by_reason(comparison);
    size_t share = json_array_size(worse) ? CHANGES_SHOWN : 2 * CHANGES_SHOWN;
    g_autoptr(GString) rest = g_string_new(NULL);
    put_errors_briefly(rest, stream, reasons, share);
    put_side_effects(rest, comparison, NOTES_SHOWN);
    for (const char *const *class = NAMES("changed", "new", "better"); *class; class ++) {
        json_auto_t *causes = causes_of_changes(comparison, *class);
        put_causes(rest, stream, results, causes, share);
    }
    put_circumstances(rest, results, comparison, NOTES_SHOWN);
    put_causes(out, stream, results, worse, room_after(rest));
    put_where_the_rest_is(g_string_append(out, rest->str), results, how, json_text_at(worse, "0.ids.0"));
}

void report_print_comparison(FILE *stream, const json_t *results, const json_t *comparison, Printing how)
{
    g_autoptr(GString) out = g_string_new(NULL);
    put_changes(out, stream, results, comparison);
    if (!how.verbose && !is_for_an_author(results) && lines_in(out) + 2 > MOST_LINES)
        put_changes_by_cause(g_string_truncate(out, 0), stream, results, comparison, how);
    g_autoptr(GString) last = g_string_new(NULL);
    put_comparison_headline(last, comparison);
    finish(out, stream, compare_exit_code(comparison), last);
}
