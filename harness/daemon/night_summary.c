#include "daemon/night_summary.h"

#include "matrix/compare.h"
#include "report/formats.h"

ExitCode night_summary_exit_code(const json_t *targets)
{
    ExitCode code = EXIT_CLEAN;
    EACH_ITEM (target, targets) {
        if (compare_fails(json_object_get(target, "comparison")))
            return EXIT_FINDINGS;
        if (json_text_at(target, "error") || field_size(target, "comparison.unjudged"))
            code = EXIT_TROUBLE;
    }
    return code;
}

static bool has_news(const json_t *target)
{
    const json_t *comparison = json_object_get(target, "comparison");
    bool news = !comparison;
    EACH_MEMBER (name, list, comparison)
        news |= json_array_size(list) > 0;
    return news;
}

static void put_target(GString *out, const json_t *target)
{
    const json_t *comparison = json_object_get(target, "comparison");
    put_prose(g_string_append(out, "\n## "), field(target, "name"));
    if (json_text_at(target, "error")) {
        g_autofree char *cause = g_strndup(field(target, "error"), 2000);
        put_indented(g_string_append(out, ": could not be judged\n\n"), "    ", cause);
    } else if (!comparison) {
        g_string_append_printf(out, ": first run\n\n%s. The next run is compared with this one.\n",
                               field(target, "totals"));
    } else {
        put_comparison_headline(g_string_append(out, ": "), comparison);
        g_string_append_c(out, '\n');
        if (json_is_true(json_object_get(target, "baseline_kept")))
            g_string_append(out,
                            "\nThis run is incomplete, so the next is compared with the same earlier one.\n");
        put_markdown_comparison(out, comparison);
        EACH_ITEM (gap, json_object_get(target, "closed_gaps")) {
            g_string_append(out, gap_index ? "- " : "\n### Gaps that closed\n\n- ");
            put_code(out, json_string_value(gap));
            g_string_append_c(out, '\n');
        }
    }
}

static void put_legacy_counts(GString *out, const json_t *targets)
{
    size_t start = out->len;
    EACH_ITEM (target, targets) {
        if (!field_int(target, "legacy_passes"))
            continue;
        g_string_append(out, out->len > start ? ", " : "\n" LEGACY_HEADING ": ");
        g_string_append_printf(out, "%d in ", field_int(target, "legacy_passes"));
        put_prose(out, field(target, "name"));
    }
    g_string_append(out, out->len > start ? ".\n" : "");
}

char *night_summary_text(const json_t *targets)
{
    static const char *const outcomes[] = {[EXIT_CLEAN] = "nothing got worse",
                                           [EXIT_FINDINGS] = "something got worse",
                                           [EXIT_TROUBLE] = "not everything could be judged"};
    GString *out = g_string_new(NULL);
    ExitCode code = night_summary_exit_code(targets);
    size_t first_runs = 0;
    EACH_ITEM (target, targets)
        first_runs += !json_object_get(target, "comparison");
    g_string_printf(out, "# Nightly conformance: %s\n",
                    code != EXIT_CLEAN || !first_runs ? outcomes[code]
                    : first_runs < json_array_size(targets)
                        ? "nothing got worse where there is an earlier run"
                        : "a first night, with nothing to compare");
    put_legacy_counts(out, targets);
    g_autoptr(GString) unchanged = g_string_new(NULL);
    EACH_ITEM (target, targets) {
        if (has_news(target))
            put_target(out, target);
        else
            put_prose(g_string_append(unchanged, unchanged->len ? ", " : ""), field(target, "name"));
    }
    if (unchanged->len)
        g_string_append_printf(out, "\nNothing changed in: %s.\n", unchanged->str);
    return g_string_free(out, false);
}
