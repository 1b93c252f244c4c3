#include "cli/explain_package.h"

#include "matrix/packages.h"
#include "matrix/results.h"
#include "report/gap_text.h"
#include "report/standing.h"

static void put_rows_by_spec(GString *out, const json_t *rows)
{
    json_auto_t *specs = results_by_spec(rows);
    put_count(g_string_append(out, "\nIts rows: "), json_array_size(rows), "clause");
    g_string_append_c(out, '\n');
    EACH_MEMBER (spec, own, specs)
        g_string_append_printf(out, "  %-16s %zu\n", spec, json_array_size(own));
}

static void put_unexplained(GString *out, const json_t *results, const char *package)
{
    EACH_ITEM (row, json_object_get(results, "clauses")) {
        const char *verdict = package_verdict(row, package) ?: "";
        if (g_strv_contains(NAMES("fail", "unstable", "error"), verdict) ||
            (g_str_equal(verdict, "blocked") && verdict_is_unexplained(row)))
            g_string_append_printf(out, "  %-8s %s\n", verdict, field(row, "id"));
    }
}

bool explain_package(GString *out, const char *package, const json_t *rows, const Gaps *gaps,
                     const char *results_path, GError **error)
{
    const char *path = results_path ?: DEFAULT_RESULTS;
    if (results_path || g_file_test(path, G_FILE_TEST_EXISTS)) {
        json_auto_t *results = results_load(path, error);
        if (!results)
            return false;
        if (!json_object_get(results, "packages"))
            packages_tally(results, gaps);
        put_standing(out, results, package);
        put_unexplained(out, results, package);
        g_string_append_printf(out, "  by %s, of %s\n", path,
                               json_text_at(results, "started") ?: "no known date");
    } else {
        g_string_append_printf(out, "%s was not judged: there is no %s\n", package, path);
    }
    put_rows_by_spec(out, rows);
    json_auto_t *listed = gaps_listed(gaps, package, NULL);
    g_string_append_printf(out, "\nIts known gaps: %zu\n", json_array_size(listed));
    put_gap_lines(out, "  ", listed, false);
    if (json_array_size(rows))
        put_word(g_string_append(out, "\nTo judge it: ovos-conform run --package "), package);
    g_string_append_c(out, '\n');
    return true;
}
