#include "specs/links.h"

#include "matrix/fields.h"

#include <string.h>

static char *place_of(const json_t *suite)
{
    return g_strdup_printf("%s:%d", json_text_at(suite, "file"),
                           (int)json_integer_value(json_at(suite, "line")));
}

/* Where a key repeats, the first entry is kept. */
static json_t *index_by(const json_t *entries, const char *key)
{
    json_t *index = json_object(), *entry;
    size_t i;
    json_array_foreach (entries, i, entry)
        if (!json_object_get(index, json_text_at(entry, key)))
            json_object_set(index, json_text_at(entry, key), entry);
    return index;
}

static unsigned check_suites(const json_t *rows_by_id, const json_t *suites, GString *out)
{
    json_auto_t *firsts = index_by(suites, "clause");
    unsigned problems = 0;
    size_t i;
    json_t *suite;
    json_array_foreach (suites, i, suite) {
        const char *clause = json_text_at(suite, "clause");
        const json_t *row = json_object_get(rows_by_id, clause), *first = json_object_get(firsts, clause);
        g_autofree char *place = place_of(suite), *first_place = place_of(first);
        if (!row)
            g_string_append_printf(out, "%s: the suite of %s has no row; add one to specs/%.*s.json\n", place,
                                   clause, (int)strcspn(clause, "/"), clause);
        else if (json_is_object(json_object_get(row, "exempt")))
            g_string_append_printf(out, "%s: %s is exempt, but has a suite\n", place, clause);
        else if (first != suite)
            g_string_append_printf(out, "%s: %s already has a suite, at %s\n", place, clause, first_place);
        else
            continue;
        problems++;
    }
    return problems;
}

static unsigned check_gap(const json_t *rows_by_id, const char *file, const json_t *gap, GString *out)
{
    unsigned problems = 0;
    for (const char *const *list = (const char *[]){"findings", "blocks", NULL}; *list; list++) {
        size_t i;
        json_t *entry;
        json_array_foreach (json_object_get(gap, *list), i, entry) {
            const char *clause = json_text_at(entry, "clause");
            if (json_object_get(rows_by_id, clause))
                continue;
            g_string_append_printf(out, GAPS_FOLDER "/%s: the gap %s names %s, which has no row\n", file,
                                   json_text_at(gap, "id"), clause);
            problems++;
        }
    }
    return problems;
}

unsigned links_check(const json_t *rows, const json_t *suites, const Gaps *gaps, GString *out)
{
    json_auto_t *rows_by_id = index_by(rows, "id");
    unsigned problems = check_suites(rows_by_id, suites, out);
    const char *file;
    json_t *listed, *gap;
    size_t i;
    json_object_foreach (gaps_files(gaps), file, listed)
        json_array_foreach (listed, i, gap)
            problems += check_gap(rows_by_id, file, gap, out);
    return problems;
}

unsigned links_check_races(const json_t *workarounds, const Gaps *gaps, GString *out)
{
    unsigned problems = 0;
    EACH_ITEM (workaround, workarounds) {
        if (gap_is_race(gaps_find(gaps, field(workaround, "gap"))))
            continue;
        g_autofree char *place = place_of(workaround);
        g_string_append_printf(out, "%s: the workaround names \"%s\", which is no known gap of kind race\n",
                               place, field(workaround, "gap"));
        problems++;
    }
    json_auto_t *by_gap = index_by(workarounds, "gap");
    EACH_MEMBER (id, gap, gaps_by_id(gaps)) {
        if (!gap_is_race(gap) || json_object_get(by_gap, id) ||
            field_size(gap, "raises") + field_size(gap, "findings") + field_size(gap, "blocks"))
            continue;
        g_string_append_printf(out, "the race %s has no workaround, and does not say where it raises\n", id);
        problems++;
    }
    return problems;
}

static json_t *describe(const json_t *suite, const json_t *namings)
{
    json_t *lines = json_array(), *naming;
    g_autofree char *place = suite ? place_of(suite) : NULL;
    json_array_append_new(lines, json_sprintf("suite  %s", place ?: "none"));
    const json_t *previous = NULL;
    size_t i;
    json_array_foreach (namings, i, naming) {
        const json_t *gap = json_object_get(naming, "gap");
        if (gap != previous)
            json_array_append_new(lines, json_sprintf("gap    %s: %s", json_text_at(gap, "id"),
                                                      json_text_at(gap, "summary") ?: ""));
        previous = gap;
    }
    return lines;
}

json_t *links_describe(const json_t *rows, const json_t *suites, const Gaps *gaps)
{
    json_auto_t *by_clause = index_by(suites, "clause");
    json_t *links = json_object(), *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        const char *id = json_text_at(row, "id");
        json_object_set_new(links, id, describe(json_object_get(by_clause, id), gaps_naming(gaps, id)));
    }
    return links;
}
