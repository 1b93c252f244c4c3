#include "report/brief.h"

#include "matrix/catalogue.h"
#include "report/failure.h"
#include "report/terminal.h"

enum {
    WIDEST = 160,
    CLOSING_LINES = 2, /* a blank one before the entries, and the count of the rest */
    LAST_LINES_OF_A_REASON = 2
};

size_t lines_in(const GString *text)
{
    size_t count = 0;
    for (size_t i = 0; i < text->len; i++)
        count += text->str[i] == '\n';
    return count;
}

void put_first_lines(GString *out, const GString *lines, size_t room)
{
    size_t count = lines_in(lines), shown = count > room ? room - 1 : count;
    const char *end = lines->str;
    for (size_t i = 0; i < shown; i++)
        end = strchr(end, '\n') + 1;
    g_string_append_len(out, lines->str, end - lines->str);
    if (shown < count)
        g_string_append_printf(out, "  and %zu more, which --verbose prints\n", count - shown);
}

static Verdict colour_of(const json_t *cause)
{
    if (field_is(cause, "word", "better") || field_is(cause, "word", "xpass"))
        return VERDICT_PASS;
    return g_strv_contains(NAMES("advice", "changed", "new"), field(cause, "word")) ? VERDICT_XFAIL
                                                                                    : VERDICT_FAIL;
}

static void put_title(GString *out, FILE *stream, const json_t *cause)
{
    g_autofree char *capitals = g_ascii_strup(field(cause, "word"), -1);
    put_painted(out, stream, colour_of(cause), capitals);
    size_t rows = field_size(cause, "ids");
    if (rows > 1)
        g_string_append_printf(out, " %zu rows share one cause", rows);
    else
        put_line(g_string_append_c(out, ' '), field(cause, "ids.0"), WIDEST);
    put_line(g_string_append(out, ": "), field(cause, "text"), WIDEST);
    if (rows > 1)
        put_some_ids(g_string_append(out, "\n  "), json_at(cause, "ids"));
    g_string_append_c(out, '\n');
}

static void put_check(GString *out, const json_t *cause)
{
    const json_t *fault = json_at(cause, "fault");
    if (!fault)
        return;
    const char *was = json_text_at(fault, "was"), *now = json_text_at(fault, "now");
    g_autoptr(GString) line = g_string_new("  ");
    if (json_text_at(fault, "file"))
        g_string_append_printf(line, "%s:%d: ", field(fault, "file"), field_int(fault, "line"));
    g_string_append_printf(line, "case %s: %s%s", field(fault, "case"),
                           field_is(cause, "list", "blocked_by") ? "the control failed: " : "",
                           field(fault, "label"));
    if (was || now)
        g_string_append_printf(line, ": was %s, now %s", was ?: field(fault, "seen"),
                               now ?: field(fault, "seen"));
    put_line(out, line->str, WIDEST);
    g_string_append_c(out, '\n');
}

/* Its first row, as if that had no other fault. A change that holds no finding may be a failed control's. */
static void put_example(GString *out, const json_t *results, const json_t *cause)
{
    const json_t *whole = catalogue_find(json_at(results, "clauses"), field(cause, "ids.0"));
    json_auto_t *row = json_object();
    fields_copy(row, whole ?: json_at(cause, "row"), NAMES("id", "link", "quote"));
    json_t *finding = json_at(cause, "fault"),
           *fault = finding
                        ?: item_like(json_at(whole, "blocked_by"), json_at(cause, "row.cases.0"),
                                     NAMES("case", "bridge"));
    if (fault)
        json_array_append(list_at(row, finding ? field(cause, "list") : "blocked_by"), fault);
    EACH_ITEM (item, json_at(whole, "cases"))
        if (!field_size(row, "cases") && (fault ? fields_equal(item, fault, NAMES("case", "bridge"))
                                                : verdict_of(item) == VERDICT_UNSTABLE))
            json_array_append(list_at(row, "cases"), item);
    put_failure(out, results, row, NULL, true);
}

static GString *entry_of(FILE *stream, const json_t *results, const json_t *cause, bool in_full)
{
    GString *entry = g_string_new(NULL);
    put_title(entry, stream, cause);
    if (in_full)
        put_example(entry, results, cause);
    else
        put_check(entry, cause);
    return entry;
}

static void put_left_out(GString *out, const json_t *causes, size_t shown)
{
    json_auto_t *named = json_object(), *unnamed = json_object();
    EACH_ITEM (cause, causes)
        EACH_ITEM (id, json_at(cause, "ids"))
            if (cause_index < shown || !json_object_get(named, field(id, "")))
                json_object_set(cause_index < shown ? named : unnamed, field(id, ""), id);
    put_count(g_string_append(out, "and "), json_array_size(causes) - shown, "more cause");
    if (json_object_size(unnamed))
        put_count(g_string_append(out, ", with "), json_object_size(unnamed), "more row");
    g_string_append_c(out, '\n');
}

void put_causes(GString *out, FILE *stream, const json_t *results, const json_t *causes, size_t room)
{
    size_t shown = 0, used = CLOSING_LINES;
    EACH_ITEM (cause, causes) {
        g_autoptr(GString) entry = entry_of(stream, results, cause, false);
        if (shown && used + lines_in(entry) > room)
            break;
        used += lines_in(entry);
        shown++;
    }
    g_string_append(out, shown ? "\n" : "");
    for (size_t i = 0; i < shown; i++) {
        const json_t *cause = json_array_get(causes, i);
        g_autoptr(GString) entry = entry_of(stream, results, cause, false);
        g_autoptr(GString) full = entry_of(stream, results, cause, true);
        size_t with_it = used - lines_in(entry) + lines_in(full);
        bool in_full =
            with_it <= room && shown == json_array_size(causes) && !field_is(cause, "word", "better");
        used = in_full ? with_it : used;
        g_string_append(out, in_full ? full->str : entry->str);
    }
    if (shown < json_array_size(causes))
        put_left_out(out, causes, shown);
}

/* A reason may end in a log, whose last lines say most. */
static void put_reason(GString *out, const char *reason)
{
    g_auto(GStrv) lines = g_strsplit(reason, "\n", -1);
    guint count = g_strv_length(lines);
    for (guint i = 0; i < count; i++) {
        if (i && i + LAST_LINES_OF_A_REASON < count)
            continue;
        bool after_cut = i > 1 && i + LAST_LINES_OF_A_REASON == count;
        put_line(g_string_append(out, after_cut ? "  … " : "  "), lines[i], 2 * (size_t)WIDEST);
        g_string_append_c(out, '\n');
    }
}

void put_errors_briefly(GString *out, FILE *stream, json_t *reasons, size_t room)
{
    size_t shown = 0, used = CLOSING_LINES;
    EACH_MEMBER (reason, ids, reasons) {
        g_autoptr(GString) entry = g_string_new(NULL);
        put_painted(entry, stream, VERDICT_ERROR, "COULD NOT JUDGE");
        put_some_ids(g_string_append_c(entry, ' '), ids);
        put_reason(g_string_append_c(entry, '\n'), reason);
        used += lines_in(entry);
        if (shown && used > room) {
            put_count(g_string_append(out, "and "), json_object_size(reasons) - shown, "more reason");
            g_string_append_c(out, '\n');
            break;
        }
        g_string_append_printf(out, "%s%s", shown++ ? "" : "\n", entry->str);
    }
}
