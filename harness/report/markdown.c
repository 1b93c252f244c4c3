#include "matrix/results.h"
#include "report/citation.h"
#include "report/failure.h"
#include "report/formats.h"
#include "report/legacy_topics.h"
#include "report/standing.h"

enum {
    LONGEST_LIST = 5500, /* bytes; a summary has at most eleven lists */
    FAULTS_SHOWN = 5,
    IDS_IN_A_GROUP = 30,
};

typedef void (*PutItem)(GString *out, const json_t *item);

static void put_list(GString *out, const char *title, const json_t *items, PutItem put_item)
{
    if (json_array_size(items) == 0)
        return;
    g_string_append_printf(out, "\n### %s\n\n", title);
    size_t start = out->len;
    EACH_ITEM (item, items) {
        size_t length = out->len;
        put_item(g_string_append(out, "- "), item);
        g_string_append_c(out, '\n');
        if (out->len - start > LONGEST_LIST) {
            g_string_append_printf(g_string_truncate(out, length), "- and %zu more\n",
                                   json_array_size(items) - item_index);
            break;
        }
    }
}

static void put_faults(GString *out, const json_t *faults, const char *kind)
{
    EACH_ITEM (fault, faults) {
        if (fault_index == FAULTS_SHOWN) {
            g_string_append_printf(out, "\n  - and %zu more", json_array_size(faults) - fault_index);
            break;
        }
        put_code(g_string_append(out, "\n  - case "), field(fault, "case"));
        g_string_append_printf(out, "%s, %s", field_is(fault, "bridge", "off") ? " with the bridge off" : "",
                               kind);
        put_code(out, field(fault, "label"));
        if (json_text_at(fault, "was"))
            put_code(g_string_append(out, ": was "), field(fault, "was"));
        put_code(g_string_append(out, json_text_at(fault, "was") ? ", now " : ": saw "),
                 field(fault, "seen"));
        if (json_text_at(fault, "gap"))
            put_code(g_string_append(out, ", known as "), field(fault, "gap"));
    }
}

static void put_clause(GString *out, const json_t *row)
{
    put_linked_id(out, row);
    put_prose(g_string_append(out, " ("), field(row, "level"));
    put_prose(g_string_append(out, "): "), field(row, "summary"));
}

static void put_failed_row(GString *out, const json_t *row)
{
    g_string_append_printf(out, "**%s** ", field(row, "verdict"));
    put_clause(out, row);
    put_quote_item(out, row);
    put_faults(out, json_object_get(row, "findings"), "");
    put_faults(out, json_object_get(row, "blocked_by"), "control ");
    if (verdict_of(row) == VERDICT_UNSTABLE)
        put_code(g_string_append(out, "\n  - "), field(row, "reason"));
}

static void put_closed_row(GString *out, const json_t *row)
{
    put_code(out, field(row, "closed.0.gap"));
    put_clause(g_string_append(out, " in "), row);
}

static void put_blame(GString *out, const json_t *blame)
{
    if (json_text_at(blame, "note"))
        put_prose(g_string_append(out, "\n  - No pin is named: "), field(blame, "note"));
    if (!json_text_at(blame, "pin"))
        return;
    put_code(g_string_append(out, "\n  - **Guilty pin:** "), field(blame, "pin"));
    put_code(g_string_append(out, ", from "), json_text_at(blame, "from") ?: "none");
    put_code(g_string_append(out, " to "), field(blame, "to"));
    EACH_ITEM (forced, json_object_get(blame, "with"))
        put_code(g_string_append(out, forced_index ? ", " : ", or what it moved along: "), field(forced, ""));
    if (json_text_at(blame, "bisect")) {
        put_line(g_string_append(out, "\n    ```sh\n    "), field(blame, "bisect"), SIZE_MAX);
        g_string_append(out, "\n    ```");
    }
}

static void put_change(GString *out, const json_t *change)
{
    put_clause(out, change);
    put_quote_item(out, change);
    put_prose(g_string_append(out, "\n  - "), field(change, "from"));
    put_prose(g_string_append(out, " → "), field(change, "to"));
    EACH_ITEM (why, json_object_get(change, "why"))
        put_prose(g_string_append(out, why_index ? "; " : ": "), json_string_value(why) ?: "");
    if (json_text_at(change, "since"))
        put_prose(g_string_append(out, "; since "), field(change, "since"));
    put_faults(out, json_object_get(change, "findings"), "");
    put_blame(out, json_object_get(change, "blame"));
}

/* Changes that share a cause: the first in full, and the names of the rest. */
static void put_group(GString *out, const json_t *changes)
{
    put_change(out, json_at(changes, "0"));
    if (json_array_size(changes) < 2)
        return;
    put_code(g_string_append(out, "\n  - The same cause, "), field(changes, "0.cause"));
    EACH_ITEM (change, changes) {
        if (change_index > IDS_IN_A_GROUP) {
            g_string_append_printf(out, " and %zu more", json_array_size(changes) - change_index);
            break;
        }
        if (change_index)
            put_code(g_string_append(out, change_index > 1 ? ", " : ", in "), field(change, "id"));
    }
}

static json_t *grouped(const json_t *changes)
{
    json_t *groups = json_array(), *last = NULL;
    EACH_ITEM (change, changes) {
        if (!last || !fields_equal(json_at(last, "0"), change, NAMES("cause", "since")) ||
            strcmp(field(last, "0.blame.pin"), field(change, "blame.pin")) != 0)
            json_array_append_new(groups, last = json_array());
        json_array_append(last, change);
    }
    return groups;
}

static void put_wire(GString *out, const json_t *entry)
{
    g_autofree char *line = wire_line(entry);
    put_code(out, line);
}

static void put_cost(GString *out, const json_t *entry)
{
    g_autofree char *line = cost_line(entry);
    put_prose(out, line);
}

static void put_pin(GString *out, const json_t *pin)
{
    put_code(out, field(pin, "name"));
    put_code(g_string_append(out, ": "), json_text_at(pin, "from") ?: "none");
    put_code(g_string_append(out, " → "), json_text_at(pin, "to") ?: "none");
}

static void put_reason(GString *out, const json_t *group)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    put_some_ids(ids, json_object_get(group, "ids"));
    put_prose(out, ids->str);
    /* A reason may end in a log, whose last line says most. */
    const char *reason = field(group, "reason"), *last = strrchr(reason, '\n');
    g_autofree char *first = g_strndup(reason, strcspn(reason, "\n"));
    put_code(g_string_append(out, ": "), first);
    if (last)
        put_code(g_string_append(out, " … "), last + strspn(last, "\n "));
}

static void put_reasons(GString *out, json_t *reasons)
{
    json_auto_t *groups = json_array();
    EACH_MEMBER (reason, ids, reasons)
        json_array_append_new(groups, json_pack("{s:s, s:O}", "reason", reason, "ids", ids));
    put_list(out, "Could not be judged", groups, put_reason);
}

static void put_discarded(GString *out, const json_t *cause)
{
    g_autoptr(GString) line = g_string_new(NULL);
    put_voided(line, cause);
    put_some_ids(g_string_append(line, ", in "), json_object_get(cause, "ids"));
    put_prose(out, line->str);
}

static void put_quoted(GString *out, const json_t *text)
{
    g_autofree char *line = json_is_string(text) ? g_strdup(json_string_value(text)) : json_line(text);
    put_code(out, line);
}

void put_markdown_comparison(GString *out, const json_t *comparison)
{
    json_auto_t *reasons = unjudged_by_reason(comparison);
    json_auto_t *groups = grouped(json_object_get(comparison, "worse"));
    put_list(out, "Worse", groups, put_group);
    put_reasons(out, reasons);
    put_list(out, "Changed on the wire", json_object_get(comparison, "wire"), put_wire);
    put_list(out, "Changed in cost", json_object_get(comparison, "cost"), put_cost);
    put_list(out, "Failing in another way", json_object_get(comparison, "changed"), put_change);
    put_list(out, "Failing where nothing was judged before", json_object_get(comparison, "new"), put_change);
    put_list(out, "Better", json_object_get(comparison, "better"), put_change);
    put_list(out, "Pins that moved", json_object_get(comparison, "pins"), put_pin);
}

bool put_bridge_totals(GString *out, const json_t *rows)
{
    int native = 0, bridged = 0, neither = 0;
    EACH_ITEM (row, rows) {
        native += field_is(row, "bridge", "native");
        bridged += field_is(row, "bridge", "bridge-only");
        neither += field_is(row, "bridge", "neither");
    }
    if (native + bridged + neither)
        g_string_append_printf(out, "%d native, %d only through the bridge, %d neither", native, bridged,
                               neither);
    return native + bridged + neither;
}

static void put_run(GString *out, const json_t *results)
{
    const json_t *rows = json_object_get(results, "clauses");
    json_auto_t *failed = json_array(), *closed = json_array(), *bridged = json_array();
    EACH_ITEM (row, rows) {
        if (verdict_is_unexplained(row))
            json_array_append(failed, row);
        if (field_size(row, "closed"))
            json_array_append(closed, row);
        if (field_is(row, "bridge", "bridge-only"))
            json_array_append(bridged, row);
    }
    put_totals(out, rows);
    put_legacy_passes(g_string_append_c(out, '\n'), rows);
    put_spec_table(g_string_append_c(out, '\n'), rows);
    g_autoptr(GString) bridge = g_string_new(NULL);
    if (put_bridge_totals(bridge, rows))
        g_string_append_printf(out, "\nClauses that hold: %s.\n", bridge->str);
    put_markdown_standings(out, results);
    json_auto_t *reasons = errors_by_reason(rows);
    put_list(out, "Unexplained", failed, put_failed_row);
    put_reasons(out, reasons);
    put_list(out, "Gaps that have closed", closed, put_closed_row);
    put_list(out, "Only through the bridge", bridged, put_clause);
    put_markdown_legacy_topics(out, results);
}

char *markdown_summary(const json_t *results, const json_t *comparison)
{
    GString *out = g_string_new("## ovos-conform: ");
    if (comparison) {
        put_comparison_headline(out, comparison);
        g_autofree char *reach = reach_line(results);
        g_string_append_printf(out, reach ? "\n\n%s\n" : "\n", reach);
        put_legacy_passes(out, json_object_get(results, "clauses"));
        put_markdown_comparison(out, comparison);
    } else {
        put_run(out, results);
    }
    json_auto_t *notes = json_array(), *discarded = results_voided(json_object_get(results, "clauses"));
    json_auto_t *carried = carried_gaps(results);
    put_list(out, CARRIED_HEADING, carried, put_quoted);
    put_list(out, "Discarded, and run again", discarded, put_discarded);
    json_array_extend(notes, json_object_get(results, "warnings"));
    EACH_ITEM (override, json_object_get(results, "overrides"))
        json_array_append_new(notes, json_sprintf("--override %s", json_string_value(override) ?: ""));
    put_list(out, "Take note", notes, put_quoted);

    const char *worst = json_text_at(comparison, "worse.0.id");
    if (worst) {
        g_string_append(out, "\nTo see the first one again:\n\n    ");
        put_rerun(out, results, worst);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}
