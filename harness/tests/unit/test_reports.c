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

static char *printed(const json_t *results, const json_t *comparison)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (comparison)
        report_print_comparison(stream, results, comparison);
    else
        report_print(stream, results);
    fclose(stream);
    return text;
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
    assert_true(g_str_has_prefix(text, "Installing \\u001b[2J\n50 of 500 cases\n100 of 500 cases\n"));
    assert_true(g_str_has_suffix(text, "\n500 of 500 cases\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_is_told_in_full_and_without_escape_codes),
        cmocka_unit_test(a_shared_error_is_printed_once_and_is_never_good_news),
        cmocka_unit_test(stack_text_stays_text_in_markdown),
        cmocka_unit_test(a_summary_fits_in_a_comment),
        cmocka_unit_test(junit_is_well_formed_and_follows_the_exit_code),
        cmocka_unit_test(the_coverage_page_ignores_times_and_arrival_order),
        cmocka_unit_test(progress_in_a_pipe_is_a_few_plain_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
