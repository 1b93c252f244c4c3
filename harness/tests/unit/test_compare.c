#include "matrix/compare.h"
#include "tests/support/runs.h"

#define OTHER_HELD "{" HELD ", 'clause': '" OTHER_CLAUSE "'}"

static const char *change_in(const json_t *comparison)
{
    for (const char *const *list = NAMES("worse", "unjudged", "changed", "new", "better"); *list; list++)
        if (field_size(comparison, *list))
            return *list;
    return "same";
}

static void each_move_is_worse_better_or_neither(G_GNUC_UNUSED void **state)
{
    static const char *const moves[][3] = {
        {"{" HELD "}", "{" SAW("2") "}", "worse"},
        {"{" SAW("2") "}", "{" SAW("3") "}", "changed"},
        {"{" SAW("2") "}", "{" SAW("2") "}", "same"},
        {"{" SAW("2") "}", "{" HELD "}", "better"},
        {"{" SAW("2") "}", "{" BLOCKED "}", "worse"},
        {"{" HELD "}", "{'status': 'absent'}", "worse"},
        {"{" HELD "}", "{'status': 'unstable'}", "worse"},
        {"{" HELD "}", "{" HELD ", 'via': 'legacy'}", "worse"},
        {"{" HELD ", 'via': 'legacy'}", "{" HELD "}", "better"},
        {"{" BLOCKED "}", "{" HELD "}", "better"},
        {"{" BLOCKED "}", "{" BLOCKED "}", "same"},
        {"{" BLOCKED "}", "{" SAW("2") "}", "new"},
        {"{" HELD "}", "{" BROKEN "}", "unjudged"},
        {"{" SAW("2") "}", "{" BROKEN "}", "unjudged"},
        {"{" BROKEN "}", "{" BROKEN "}", "unjudged"},
        {"{" BROKEN "}", "{" BLOCKED "}", "unjudged"},
        {"{" BROKEN "}", "{" HELD "}", "same"},
        {"{" SAW("2") "}, {" HELD ", 'case': 'b'}", "{" SAW("2") "}, {" BLOCKED ", 'case': 'b'}", "worse"},
        {"{" SAW("2") "}, {" HELD ", 'case': 'b'}", "{" SAW("2") "}, {" BROKEN ", 'case': 'b'}", "unjudged"},
        {"{" HELD "}, {'status': 'absent', 'case': 'b'}", "{" HELD "}, {'status': 'absent', 'case': 'b'}",
         "same"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        g_autofree char *first = g_strconcat(moves[i][0], "," OTHER_HELD, NULL);
        g_autofree char *second = g_strconcat(moves[i][1], "," OTHER_HELD, NULL);
        json_auto_t *before = demo_run(first, NULL, NULL), *after = demo_run(second, NULL, NULL);
        json_auto_t *comparison = compare_results(before, after, false);
        if (strcmp(change_in(comparison), moves[i][2]) != 0)
            fail_msg("move %zu is %s", i, change_in(comparison));
        assert_int_equal(compare_exit_code(comparison), *moves[i][2] == 'w'   ? 1
                                                        : *moves[i][2] == 'u' ? 3
                                                                              : 0);
    }
}

static void the_promised_fields_are_enough(G_GNUC_UNUSED void **state)
{
    static const char *const moves[][3] = {{"pass", "blocked", "worse"},  {"xfail", "absent", "worse"},
                                           {"pass", "untested", "worse"}, {"pass", "error", "unjudged"},
                                           {"blocked", "pass", "better"}, {"xpass", "pass", "same"}};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        json_auto_t *before = json_pack("{s:[{s:s, s:s}]}", "clauses", "id", CLAUSE, "verdict", moves[i][0]);
        json_auto_t *after = json_pack("{s:[{s:s, s:s}]}", "clauses", "id", CLAUSE, "verdict", moves[i][1]);
        json_auto_t *comparison = compare_results(before, after, false);
        assert_string_equal(change_in(comparison), moves[i][2]);
    }
}

static void a_row_is_gone_only_if_it_was_asked_for(G_GNUC_UNUSED void **state)
{
    json_auto_t *before = demo_run("{" HELD "}," OTHER_HELD, NULL, NULL), *after = json_deep_copy(before);
    json_array_remove(json_object_get(after, "clauses"), 0);
    json_auto_t *gone = compare_results(before, after, false);
    assert_json(gone, "worse.0.to", "'gone'");

    json_object_set_new(after, "selectors", parsed("['demo-1/2.10', 'DEMO-1/3']"));
    json_auto_t *narrower = compare_results(before, after, false);
    assert_int_equal(compare_exit_code(narrower), EXIT_CLEAN);
    assert_json(narrower, "left_out", "1");
}

static void two_runs_that_judged_nothing_prove_nothing(G_GNUC_UNUSED void **state)
{
    json_auto_t *run = demo_run("{'status': 'absent'}", NULL, NULL),
                *comparison = compare_results(run, run, false);
    assert_int_equal(compare_exit_code(comparison), EXIT_TROUBLE);
}

static void bridge_modes_are_compared_like_with_like(G_GNUC_UNUSED void **state)
{
    json_auto_t *on = demo_run("{" HELD "}", NULL, NULL);
    json_auto_t *off_fails =
        demo_run("{" HELD "}, {" SAW("2") ", 'bridge': 'off'}", NULL, "'bridge': 'both'");
    json_auto_t *both_fail =
        demo_run("{" SAW("2") "}, {" SAW("2") ", 'bridge': 'off'}", NULL, "'bridge': 'both'");
    json_auto_t *wider = compare_results(on, off_fails, false),
                *spread = compare_results(off_fails, both_fail, false);
    assert_string_equal(change_in(wider), "same");
    assert_json(spread, "worse.0.findings.0.bridge", "'on'");
    assert_json(spread, "worse.0.findings.1", NULL);
}

static void pins_that_moved_are_listed(G_GNUC_UNUSED void **state)
{
    json_auto_t *before = demo_run(
        "", NULL,
        "'pins': {'a': {'version': '1', 'commit': null}, 'b': {'version': '1'}, 'c': {'version': '1', 'commit': 'aa'}}");
    json_auto_t *after = demo_run(
        "", NULL,
        "'pins': {'d': {'version': '2'}, 'a': {'version': '1'}, 'c': {'version': '1', 'commit': 'bb'}}");
    json_auto_t *comparison = compare_results(before, after, false);
    assert_json(comparison, "pins",
                "[{'name': 'b', 'from': '1', 'to': null}, {'name': 'c', 'from': '1@aa', 'to': '1@bb'},"
                " {'name': 'd', 'from': null, 'to': '2'}]");
}

static char *random_records(GRand *random)
{
    static const char *const outcomes[] = {HELD,
                                           HELD ", 'via': 'legacy'",
                                           SAW("2"),
                                           SAW("3"),
                                           BLOCKED,
                                           BROKEN,
                                           "'status': 'absent'",
                                           "'status': 'unstable'",
                                           BLOCKED ", 'findings': [{'label': 'one marker', 'seen': '2'}]"};
    GString *records = g_string_new(OTHER_HELD);
    for (const char *const *name = NAMES("main", "b", "c"); *name; name++)
        g_string_append_printf(records, ", {%s, 'case': '%s'}",
                               outcomes[g_rand_int_range(random, 0, G_N_ELEMENTS(outcomes))], *name);
    return g_string_free(records, false);
}

static void properties_hold_for_random_runs(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(20240607);
    for (int round = 0; round < 600; round++) {
        g_autofree char *first = random_records(random), *second = random_records(random);
        json_auto_t *a = demo_run(first, NULL, NULL), *b = demo_run(second, NULL, NULL);
        json_auto_t *b_with_gaps = demo_run(second, GAP(GAP_FINDING ", " GAP_BLOCK), NULL);
        json_auto_t *forward = compare_results(a, b, false), *backward = compare_results(b, a, false);
        json_auto_t *gapped = compare_results(a, b_with_gaps, false),
                    *itself = compare_results(b, b_with_gaps, false);

        assert_int_equal(field_size(itself, "worse") + field_size(itself, "better"), 0);
        assert_string_equal(change_in(forward), change_in(gapped));
        if (strstr(second, "error"))
            assert_int_not_equal(compare_exit_code(forward), EXIT_CLEAN);
        if (field_size(forward, "better"))
            assert_string_equal(change_in(backward), "worse");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_move_is_worse_better_or_neither),
        cmocka_unit_test(the_promised_fields_are_enough),
        cmocka_unit_test(a_row_is_gone_only_if_it_was_asked_for),
        cmocka_unit_test(two_runs_that_judged_nothing_prove_nothing),
        cmocka_unit_test(bridge_modes_are_compared_like_with_like),
        cmocka_unit_test(pins_that_moved_are_listed),
        cmocka_unit_test(properties_hold_for_random_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
