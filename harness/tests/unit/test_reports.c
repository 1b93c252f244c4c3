#include "daemon/night_summary.h"
#include "matrix/compare.h"
#include "report/formats.h"
#include "report/pages.h"
#include "report/progress.h"
#include "report/report.h"
#include "tests/support/runs.h"

#include <md4c.h>

#define HOSTILE "</script><b>`x`</b> | \\u001b[31m \\u202e\\n# [a](b) @all &amp; ]]>"
#define DETAILED                                                                                                \
    "{'status': 'judged', 'seconds': 1.5, 'file': 'suites/DEMO-1/2.c', 'line': 3, 'traceback': 'KeyError: 7', " \
    "'findings': [{'label': 'one marker', 'seen': '" HOSTILE                                                    \
    "', 'expected': 'exactly 1', 'sent': ['hello'], "                                                           \
    "'near': ['almost'], 'file': 'suites/DEMO-1/2.c', 'line': 9}]}"

static char *printed_as(const json_t *results, const json_t *comparison, bool verbose)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (comparison)
        report_print_comparison(stream, results, comparison, (Printing){verbose, "out"});
    else
        report_print(stream, results, (Printing){verbose, "out"});
    fclose(stream);
    return text;
}

static char *printed(const json_t *results, const json_t *comparison)
{
    return printed_as(results, comparison, false);
}

static size_t times_in(const char *text, const char *part)
{
    size_t count = 0;
    while ((text = strstr(text, part)) && text++)
        count++;
    return count;
}

/* Adds rows like the one of this record. Where `field_name` is given, each has a text of its own there. */
static void add_rows(json_t *results, int count, const char *record, const char *list, const char *field_name)
{
    for (int i = 0; i < count; i++) {
        json_auto_t *one = demo_run(record, NULL, NULL);
        json_t *row = json_at(one, "clauses.0");
        size_t number = field_size(results, "clauses");
        json_object_set_new(row, "id", json_sprintf("DEMO-1/3/row-%zu", number));
        if (field_name)
            json_object_set_new(json_at(row, list), field_name, json_sprintf("own-%zu.", number));
        json_array_append(json_at(results, "clauses"), row);
    }
}

static void many_failures_are_grouped_by_cause(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run("{" HELD "}", NULL, "'seconds': 2");
    add_rows(results, 200, "{" SAW("") "}", "findings.0", "seen");
    add_rows(results, 24, "{" BLOCKED "}", NULL, NULL);
    add_rows(results, 50, "{" BROKEN "}", "cases.0", "reason");
    g_autofree char *text = printed(results, NULL), *all = printed_as(results, NULL, true);
    assert_in_range(times_in(text, "\n"), 60, 85);
    assert_contains(text, "\n\nBLOCKED 24 rows share one cause: it lands: missing\n  DEMO-1/3/row-203, ");
    assert_int_equal(times_in(text, "it lands: missing"), 1);
    g_autofree char *rest =
        g_strdup_printf("and %1$zu more causes, with %1$zu more rows\n", 200 - times_in(text, "\nFAIL "));
    assert_contains(text, rest);
    assert_contains(text, "COULD NOT JUDGE");
    assert_contains(text, "out/report.html");
    const char *last =
        "\n277 clauses: 1 pass, 200 fail, 24 blocked, 50 error, 1 untested, 1 exempt in 2.0 s\n";
    assert_true(g_str_has_suffix(text, last) && g_str_has_suffix(all, last));
    assert_int_equal(times_in(all, "\nFAIL DEMO-1/3/"), 200);
    assert_contains(all, "\n  pass     MUST   " CLAUSE "\n");
}

static void a_lone_cause_is_shown_in_full_once(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run("{" HELD "}", NULL, NULL);
    add_rows(results, 24,
             "{'status': 'judged', 'traceback': 'KeyError: 7', 'findings': [{'label': 'one marker', "
             "'seen': '\\u001b[31m', 'sent': ['hello']}]}",
             NULL, NULL);
    g_autofree char *text = printed(results, NULL);
    for (const char *const *part = NAMES("FAIL 24 rows share one cause", "sent      hello", "KeyError: 7");
         *part; part++)
        assert_int_equal(times_in(text, *part), 1);
    assert_null(strchr(text, '\033'));
}

static void a_long_comparison_is_grouped_too(G_GNUC_UNUSED void **state)
{
    json_auto_t *before = demo_run("{" HELD "}", NULL, NULL), *after = json_deep_copy(before);
    add_rows(before, 124, "{" HELD "}", NULL, NULL);
    add_rows(after, 24, "{" SAW("2") "}", NULL, NULL);
    add_rows(after, 100, "{" SAW("") "}", "findings.0", "seen");
    add_rows(before, 100, "{" SAW("") "}", "findings.0", "seen");
    add_rows(after, 100, "{" HELD "}", NULL, NULL);
    json_auto_t *comparison = compare_results(before, after, false);
    g_autofree char *text = printed(after, comparison), *all = printed_as(after, comparison, true);
    assert_in_range(times_in(text, "\n"), 60, 85);
    assert_true(g_str_has_prefix(text, "\nWORSE 24 rows share one cause: one marker: 2\n"));
    assert_true(g_str_has_suffix(text, "\n124 rows got worse, 100 rows got better (225 judged)\n"));
    assert_int_equal(times_in(all, "\nWORSE "), 124);
}

static void an_author_sees_each_finding_once(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run("{" HELD "}", NULL, "'subject': 'my-skill'");
    add_rows(results, 60, "{" SAW("") "}", "findings.0", "seen");
    add_rows(results, 2, "{" SAW("twice") "}", NULL, NULL);
    g_autofree char *text = printed(results, NULL);
    assert_int_equal(times_in(text, "seen      own-"), 60);
    assert_int_equal(times_in(text, "seen      twice"), 1);
}

static void legacy_passes_are_counted_apart(G_GNUC_UNUSED void **state)
{
    json_auto_t *results =
        demo_run("{" HELD ", 'via': 'legacy'}, {" SAW("2") ", 'via': 'legacy', 'clause': '" OTHER_CLAUSE "'}",
                 NULL, NULL);
    assert_json(results, "legacy_passes", "1");
    assert_json(results, "totals.pass", "1");
    add_rows(results, 2, "{" HELD "}", NULL, NULL);
    json_auto_t *comparison = compare_results(results, results, false);
    char *texts[] = {printed(results, NULL), printed(results, comparison), markdown_summary(results, NULL),
                     markdown_summary(results, comparison)};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_contains(texts[i], "only through a legacy dialect: 1 of 3.\n");
        g_free(texts[i]);
    }
    g_autofree char *junit = junit_text(results);
    assert_contains(junit, "<property name=\"legacy_passes\" value=\"1\"/>");
    assert_int_equal(times_in(junit, "<property name=\"via\" value=\"legacy\"/>"), 1);

    json_auto_t *targets = parsed(
        "[{'name': 'lock', 'legacy_passes': 9}, {'name': 'old'}, {'name': 'dev', 'legacy_passes': 2}]");
    g_autofree char *night = night_summary_text(targets);
    assert_contains(night, "only through a legacy dialect: 9 in lock, 2 in dev.\n");
}

static void a_failure_is_told_in_full_and_without_escape_codes(G_GNUC_UNUSED void **state)
{
    json_auto_t *results =
        demo_run(DETAILED, NULL, "'seconds': 2, 'rerun_options': ['--pins', 'my pins.lock']");
    g_autofree char *text = printed(results, NULL);
    for (const char *const *part =
             NAMES("FAIL " CLAUSE " (MUST)", "suites/DEMO-1/2.c:9: case main: one marker", "sent      hello",
                   "expected  exactly 1", "near      almost", "KeyError: 7", "\\u001b[31m",
                   "ovos-conform run " CLAUSE " --pins 'my pins.lock'");
         *part; part++)
        assert_contains(text, *part);
    assert_null(strchr(text, '\033'));
    assert_true(g_str_has_suffix(text, "\n3 clauses: 1 fail, 1 untested, 1 exempt in 2.0 s\n"));
}

static void a_shared_error_is_printed_once_and_is_never_good_news(G_GNUC_UNUSED void **state)
{
    json_auto_t *before = demo_run("{" HELD "}", NULL, NULL);
    json_auto_t *after = demo_run("{" BROKEN "}, {" BROKEN ", 'clause': '" OTHER_CLAUSE "'}", NULL, NULL);
    json_auto_t *comparison = compare_results(before, after, false);
    char *texts[] = {printed(after, NULL), printed(after, comparison), markdown_summary(after, NULL),
                     markdown_summary(after, comparison)};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_contains(texts[i], "core did not start");
        assert_ptr_equal(strstr(texts[i], "core did not start"), g_strrstr(texts[i], "core did not start"));
        assert_null(strstr(texts[i], "Nothing got worse"));
        g_free(texts[i]);
    }
}

static int any_block(G_GNUC_UNUSED MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, G_GNUC_UNUSED void *data)
{
    return 0;
}

static int no_link(MD_SPANTYPE type, G_GNUC_UNUSED void *detail, G_GNUC_UNUSED void *data)
{
    assert_true(type == MD_SPAN_CODE || type == MD_SPAN_STRONG);
    return 0;
}

static int no_html(MD_TEXTTYPE type, const char *text, MD_SIZE length, void *seen)
{
    assert_true(type != MD_TEXT_HTML && type != MD_TEXT_ENTITY);
    g_string_append_len(seen, text, length);
    return 0;
}

static void stack_text_stays_text_in_markdown(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run(DETAILED, NULL, "'warnings': ['" HOSTILE "']");
    json_object_set_new(json_at(results, "clauses.0"), "summary", parsed("'" HOSTILE "'"));
    g_autofree char *text = markdown_summary(results, NULL);
    g_autoptr(GString) seen = g_string_new(NULL);
    MD_PARSER parser = {.flags = MD_DIALECT_GITHUB,
                        .enter_block = any_block,
                        .leave_block = any_block,
                        .enter_span = no_link,
                        .leave_span = no_link,
                        .text = no_html};
    assert_int_equal(md_parse(text, (MD_SIZE)strlen(text), &parser, seen), 0);
    assert_contains(seen->str, "saw </script><b>`x`</b>");
}

static void a_summary_fits_in_a_comment(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run(DETAILED, NULL, NULL);
    for (int i = 0; i < 2000; i++)
        json_array_append(json_at(results, "clauses"), json_at(results, "clauses.0"));
    g_autofree char *text = markdown_summary(results, NULL);
    assert_in_range(strlen(text), 5000, 65536);
    assert_contains(text, " more\n");
}

static void junit_is_well_formed_and_follows_the_exit_code(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run(DETAILED ", {" BROKEN ", 'clause': '" OTHER_CLAUSE "'}", NULL, NULL);
    g_autofree char *text = junit_text(results);
    const GMarkupParser parser = {0};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(context, text, -1, NULL) &&
                g_markup_parse_context_end_parse(context, NULL));
    assert_contains(
        text,
        "<testsuite name=\"DEMO-1\" tests=\"3\" failures=\"1\" errors=\"1\" skipped=\"1\" time=\"1.500\">");
    assert_null(strstr(text, "&#x1b;"));
}

static void the_coverage_page_ignores_times_and_arrival_order(G_GNUC_UNUSED void **state)
{
    json_auto_t *a =
        demo_run("{" SAW("2") ", 'seconds': 1}, {" HELD ", 'case': 'b'}", GAP(GAP_FINDING), "'seconds': 3");
    json_auto_t *b =
        demo_run("{" HELD ", 'case': 'b'}, {" SAW("2") ", 'seconds': 2}", GAP(GAP_FINDING), "'seconds': 4");
    g_autofree char *first = coverage_page(a), *second = coverage_page(b);
    assert_string_equal(first, second);
    assert_contains(first, "| xfail: [twice](known-gaps.md#twice) |");
    g_autoptr(Gaps) gaps = demo_gaps(GAP(GAP_FINDING));
    g_autofree char *page = known_gaps_page(gaps);
    assert_contains(page, "\n### twice\n");
    assert_contains(first, "\n| ovos-core | departs | 1 | 1 |  | 1 |\n");
    g_autoptr(Gaps) grave = demo_gaps(GAP("'impact': 'users', 'noticed': 'It speaks twice.', " GAP_FINDING));
    g_autofree char *opened = known_gaps_page(grave);
    assert_contains(opened, "| ovos-core | It speaks twice. | [twice](#twice) |\n\n## By package");
}

static void progress_in_a_pipe_is_a_few_plain_lines(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    Progress *progress = progress_new(stream);
    progress_phase(progress, "Installing %s", "\033[2J");
    for (size_t done = 0; done <= 500; done++)
        progress_cases(progress, done, 500);
    progress_free(progress);
    fclose(stream);
    assert_true(g_str_has_prefix(text, "Installing \\u001b[2J\n125 of 500 cases\n250 of 500 cases\n"));
    assert_true(g_str_has_suffix(text, "\n500 of 500 cases\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_is_told_in_full_and_without_escape_codes),
        cmocka_unit_test(many_failures_are_grouped_by_cause),
        cmocka_unit_test(a_lone_cause_is_shown_in_full_once),
        cmocka_unit_test(a_long_comparison_is_grouped_too),
        cmocka_unit_test(an_author_sees_each_finding_once),
        cmocka_unit_test(legacy_passes_are_counted_apart),
        cmocka_unit_test(a_shared_error_is_printed_once_and_is_never_good_news),
        cmocka_unit_test(stack_text_stays_text_in_markdown),
        cmocka_unit_test(a_summary_fits_in_a_comment),
        cmocka_unit_test(junit_is_well_formed_and_follows_the_exit_code),
        cmocka_unit_test(the_coverage_page_ignores_times_and_arrival_order),
        cmocka_unit_test(progress_in_a_pipe_is_a_few_plain_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
