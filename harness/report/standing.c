#include "report/standing.h"

#include "matrix/packages.h"

static const json_t *entry_of(const json_t *results, const char *package)
{
    return json_object_get(json_object_get(results, "packages"), package);
}

static void put_shares(GString *out, const json_t *entry)
{
    put_count(out, (size_t)field_int(entry, "rows"), "row");
    const char *separator = ": ";
    EACH_MEMBER (verdict, count, json_object_get(entry, "totals")) {
        if (!json_integer_value(count))
            continue;
        g_string_append_printf(out, "%s%d %s", separator, field_int(count, ""), verdict);
        if (g_str_equal(verdict, "pass") && field_int(entry, "legacy_passes"))
            g_string_append_printf(out, " (%d only through a legacy dialect)",
                                   field_int(entry, "legacy_passes"));
        separator = ", ";
    }
    if (field_int(entry, ELSEWHERE))
        g_string_append_printf(out, "%s%d held back by another package", separator,
                               field_int(entry, ELSEWHERE));
}

static const char *why_undecided(const json_t *results, const char *package, const json_t *entry)
{
    int judged = field_int(entry, "totals.pass") + field_int(entry, "totals.xpass");
    if (!package_was_covered(results, package))
        return "this run did not judge all of its rows";
    if (judged + field_int(entry, "totals.exempt") < field_int(entry, "rows") || !judged)
        return "some of its rows could not be judged for it";
    if (field_int(entry, "legacy_passes"))
        return "some of its rows pass only through a legacy dialect";
    return "it has known gaps that this run does not show";
}

static void put_answer(GString *out, const json_t *results, const char *package)
{
    const json_t *entry = entry_of(results, package),
                 *pin = json_object_get(json_at(results, "pins"), package);
    g_string_append_printf(out, pin ? "%s %s" : "%s", package, field(pin, "version"));
    if (!entry) {
        g_string_append(out, pin ? " was not judged: this run has none of its rows"
                                 : " was not judged: it is not among the pins of this run");
    } else if (field_is(entry, "standing", "conforms")) {
        g_string_append(out, " conforms");
    } else if (field_is(entry, "standing", "fails")) {
        g_string_append(out, " has rows that fail, and no known gap explains them");
    } else if (field_is(entry, "standing", "departs")) {
        g_string_append(out, " does not conform: it shows ");
        if (field_size(entry, "gaps"))
            put_count(out, field_size(entry, "gaps"), "known gap");
        else
            g_string_append(out, "findings that are advice");
    } else {
        g_string_append_printf(out, " is undecided: it shows no fault, but %s",
                               why_undecided(results, package, entry));
    }
}

void put_standing(GString *out, const json_t *results, const char *package)
{
    g_autoptr(GString) text = g_string_new(NULL);
    put_answer(text, results, package);
    if (entry_of(results, package))
        put_shares(g_string_append(text, "\n  "), entry_of(results, package));
    put_indented(out, "", text->str);
}

void put_chosen_standings(GString *out, const json_t *results)
{
    EACH_ITEM (package, json_object_get(results, "package"))
        put_standing(g_string_append_c(out, '\n'), results, field(package, ""));
}

void put_markdown_standings(GString *out, const json_t *results)
{
    EACH_ITEM (package, json_object_get(results, "package")) {
        g_autoptr(GString) text = g_string_new(NULL);
        put_answer(text, results, field(package, ""));
        if (entry_of(results, field(package, "")))
            put_shares(g_string_append(text, ". "), entry_of(results, field(package, "")));
        put_prose(g_string_append_c(out, '\n'), text->str);
        g_string_append(out, ".\n");
    }
}

static void put_package_line(GString *out, const char *package, const json_t *entry, const json_t *columns)
{
    put_prose(g_string_append(out, "| "), package);
    put_prose(g_string_append(out, " | "), field(entry, "standing"));
    g_string_append_printf(out, " | %d |", field_int(entry, "rows"));
    EACH_MEMBER (verdict, used, columns) {
        int count = field_int(json_object_get(entry, "totals"), verdict),
            legacy = field_int(entry, "legacy_passes");
        if (g_str_equal(verdict, "pass"))
            g_string_append_printf(out, " %.0d | %.0d |", count, legacy);
        else
            g_string_append_printf(out, " %.0d |", count);
    }
    g_string_append_printf(out, " %.0d | %.0zu |\n", field_int(entry, ELSEWHERE), field_size(entry, "gaps"));
}

void put_package_table(GString *out, const json_t *results)
{
    const json_t *packages = json_object_get(results, "packages");
    json_auto_t *columns = json_object();
    EACH_MEMBER (verdict, total, json_object_get(results, "totals"))
        EACH_MEMBER (package, entry, packages)
            if (field_int(json_object_get(entry, "totals"), verdict))
                json_object_set(columns, verdict, total);
    g_autoptr(GString) rule = g_string_new("|---|---|--:|--:|--:|");
    g_string_append(out, "| Package | Standing | Rows |");
    EACH_MEMBER (verdict, used, columns) {
        bool passes = g_str_equal(verdict, "pass");
        put_prose(g_string_append_c(out, ' '), verdict);
        g_string_append(out, passes ? " | of them via legacy |" : " |");
        g_string_append(rule, passes ? "--:|--:|" : "--:|");
    }
    g_string_append_printf(out, " " ELSEWHERE " | Gaps shown |\n%s\n", rule->str);
    EACH_MEMBER (package, entry, packages)
        put_package_line(out, package, entry, columns);
}
