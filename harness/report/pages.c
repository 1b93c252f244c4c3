#include "report/pages.h"

#include "matrix/results.h"
#include "report/citation.h"
#include "report/gap_text.h"
#include "report/standing.h"
#include "report/text.h"

#define GENERATED "<!-- Written by `ovos-conform docs`. Do not edit. -->\n"

/* As GitHub makes it from a heading of letters, digits, dots, hyphens and underscores. */
static void put_anchor(GString *out, const char *heading)
{
    g_string_append_c(out, '#');
    for (; *heading; heading++)
        if (g_ascii_isalnum(*heading) || strchr("-_", *heading))
            g_string_append_c(out, g_ascii_tolower(*heading));
}

static void put_link(GString *out, const char *page, const char *heading)
{
    put_prose(g_string_append_c(out, '['), heading);
    g_string_append_printf(out, "](%s", page);
    put_anchor(out, heading);
    g_string_append_c(out, ')');
}

static void put_verdict(GString *out, const json_t *row)
{
    g_string_append(out, field(row, "verdict"));
    if (json_text_at(row, "via"))
        g_string_append(out, " via legacy");
    if (json_text_at(row, "bridge"))
        put_prose(g_string_append(out, ", "), field(row, "bridge"));
    if (verdict_of(row) == VERDICT_EXEMPT) {
        put_prose(g_string_append(out, " ("), field(row, "exempt.kind"));
        put_prose(g_string_append(out, "): "), field(row, "exempt.reason"));
    } else if (verdict_of(row) == VERDICT_ABSENT) {
        put_prose(g_string_append(out, ": "), field(row, "reason"));
    }
    json_auto_t *linked = json_array();
    for (const char *const *list = NAMES("findings", "blocked_by", "closed"); *list; list++) {
        EACH_ITEM (fault, json_object_get(row, *list)) {
            const char *gap = json_text_at(fault, "gap");
            if (gap && !has_text(linked, gap)) {
                put_link(g_string_append(out, json_array_size(linked) ? ", " : ": "), "known-gaps.md", gap);
                json_array_append_new(linked, json_string(gap));
            }
        }
    }
}

static void put_row(GString *out, const json_t *row)
{
    put_linked_id(g_string_append(out, "| "), row);
    put_prose(g_string_append(out, " | "), field(row, "level"));
    put_prose(g_string_append(out, " | "), field(row, "summary"));
    g_string_append(out, " | ");
    if (json_text_at(row, "file")) {
        g_autofree char *name = g_path_get_basename(field(row, "file"));
        g_autofree char *path = g_uri_escape_string(field(row, "file"), "/", false);
        put_prose(g_string_append_c(out, '['), name);
        g_string_append_printf(out, "](../%s)", path);
    }
    put_verdict(g_string_append(out, " | "), row);
    g_string_append(out, " |\n");
}

char *coverage_page(const json_t *results)
{
    const json_t *all = json_object_get(results, "clauses");
    GString *out =
        g_string_new(GENERATED "# Coverage\n\nEvery clause of every spec, with its verdict on the stack "
                               "of `pins.lock`. [results.md](results.md) defines the verdicts.\n\n");
    put_spec_table(out, all);
    g_string_append_printf(
        out, "\n" LEGACY_HEADING ": %zu of the passes above. They are marked “via legacy” below.\n",
        results_legacy_passes(all));
    g_string_append(
        out,
        "\n## By package\n\n[packages.md](packages.md) says which rows are a package's, and what its standing means.\n\n");
    put_package_table(out, results);
    json_auto_t *specs = results_by_spec(all);
    EACH_MEMBER (spec, rows, specs) {
        const json_t *source = json_object_get(json_object_get(results, "specs"), spec);
        put_prose(g_string_append(out, "\n## "), spec);
        put_prose(g_string_append(out, "\n\n"), field(source, "title"));
        if (json_text_at(source, "commit"))
            g_string_append_printf(out, ", as of commit `%.12s`", field(source, "commit"));
        put_totals(g_string_append(out, ": "), rows);
        g_string_append(out, ".\n\n| Clause | Level | Summary | Suite | Verdict |\n|---|---|---|---|---|\n");
        EACH_ITEM (row, rows)
            put_row(out, row);
    }
    return g_string_free(out, false);
}

/* {CLAUSE: [entry...]}, sorted. */
static json_t *clauses_of(const json_t *gap)
{
    json_auto_t *entries = json_array();
    json_array_extend(entries, json_object_get(gap, "blocks"));
    json_array_extend(entries, json_object_get(gap, "findings"));
    items_sort(entries, NAMES("clause"));
    json_t *clauses = json_object();
    EACH_ITEM (entry, entries)
        json_array_append(list_at(clauses, field(entry, "clause")), entry);
    return clauses;
}

static void put_clause_faults(GString *out, const char *clause, const json_t *entries)
{
    json_auto_t *labels = json_array();
    put_code(g_string_append(out, "- "), clause);
    EACH_ITEM (entry, entries) {
        if (item_like(labels, entry, NAMES("label")))
            continue;
        g_string_append(out, json_array_size(labels) ? "; " : ": ");
        put_prose(g_string_append(out, json_text_at(entry, "seen") ? "“" : "blocked at “"),
                  field(entry, "label"));
        g_string_append(out, "”");
        json_array_append(labels, entry);
    }
    g_string_append_c(out, '\n');
}

static void put_gap(GString *out, const json_t *gap)
{
    put_prose(g_string_append(out, "\n### "), field(gap, "id"));
    put_prose(g_string_append(out, "\n\n"), field(gap, "summary"));
    g_string_append_printf(out, "\n\n**%s**", field(gap, "kind"));
    if (json_text_at(gap, "impact"))
        g_string_append_printf(out, ", impact `%s`", field(gap, "impact"));
    g_string_append(out, ", in ");
    put_code(out, *field(gap, "versions") ? field(gap, "versions") : "any version");
    if (json_text_at(gap, "bridge"))
        g_string_append_printf(out, " with the bridge %s", field(gap, "bridge"));
    put_prose(g_string_append(out, ". Cause: "), field(gap, "cause"));
    if (*field(gap, "link"))
        g_string_append_printf(out, " <%s>", field(gap, "link"));
    json_auto_t *clauses = clauses_of(gap);
    g_string_append(out, json_object_size(clauses) ? "\n\n" : "\n");
    EACH_MEMBER (clause, entries, clauses)
        put_clause_faults(out, clause, entries);
}

static void put_counts(GString *out, const json_t *gaps, const char *key, const char *const *values)
{
    for (; *values; values++) {
        int count = 0;
        EACH_ITEM (gap, gaps)
            count += field_is(gap, key, *values);
        g_string_append_printf(out, " | %.0d", count);
    }
}

static void put_noticed(GString *out, const Gaps *gaps)
{
    json_auto_t *noticed = gaps_listed(gaps, NULL, "users");
    g_string_append(out, json_array_size(noticed)
                             ? "## What users notice\n\n| Package | What they notice | Gap |\n|---|---|---|\n"
                             : "");
    EACH_ITEM (gap, noticed) {
        if (gap_is_draft(gap))
            continue;
        put_prose(g_string_append(out, "| "), field(gap, "package"));
        put_prose(g_string_append(out, " | "), field(gap, "noticed"));
        put_link(g_string_append(out, " | "), "", field(gap, "id"));
        g_string_append(out, " |\n");
    }
}

static void put_package_line(GString *out, const char *package, const json_t *gaps)
{
    put_link(g_string_append(out, "| "), "", package);
    put_counts(out, gaps, "impact", gap_impacts);
    put_counts(out, gaps, "kind", gap_kinds);
    g_string_append(out, " |\n");
}

char *known_gaps_page(const Gaps *gaps)
{
    json_auto_t *all = json_array(), *packages = json_object();
    EACH_MEMBER (id, gap, gaps_by_id(gaps))
        if (!gap_is_draft(gap))
            json_array_append(all, gap);
    items_sort(all, NAMES("package", "id"));
    EACH_ITEM (gap, all)
        json_array_append(list_at(packages, field(gap, "package")), gap);

    GString *out = g_string_new(
        GENERATED
        "# Known gaps\n\nWhere the stack departs from the specs, one entry per "
        "cause. The findings are in `specs/gaps/`, and "
        "[results.md](results.md#known-gaps) defines the impacts and the kinds. Both are model-labelled, as are the causes.\n\n");
    put_noticed(out, gaps);
    g_string_append(
        out,
        "\n## By package\n\nEach gap is counted once by its impact, and once by its kind.\n\n"
        "| Package | users | interop | letter | bug | unimplemented | spec-trails | compatibility | race |\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    EACH_MEMBER (package, own, packages)
        put_package_line(out, package, own);
    EACH_MEMBER (package, own, packages) {
        put_prose(g_string_append(out, "\n## "), package);
        g_string_append_c(out, '\n');
        EACH_ITEM (gap, own)
            put_gap(out, gap);
    }
    return g_string_free(out, false);
}
