#include "matrix/catalogue.h"
#include "tests/support/runs.h"

static void each_outcome_has_its_verdict_and_exit_code(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *records, *gaps, *verdict;
        ExitCode code;
    } runs[] = {
        {"{" HELD "}", NULL, "pass", 0},
        {"", NULL, "untested", 3},
        {"{" SAW("2") "}", NULL, "fail", 1},
        {"{" SAW("2") "}", GAP(GAP_FINDING), "xfail", 0},
        {"{" SAW("3") "}", GAP(GAP_FINDING), "fail", 1},
        {"{" SAW("2") ", 'case': 'other'}", GAP(GAP_FINDING), "fail", 1},
        {"{" SAW("2") "}", GAP("'bridge': 'off', " GAP_FINDING), "fail", 1},
        {"{" SAW("2") "}", "{" GAP_HEAD ", 'versions': '<2', " GAP_FINDING "}", "fail", 1},
        {"{" SAW("2") "}",
         "{'id': 'draft', 'kind': 'bug', 'package': 'ovos-core', 'versions': '', 'summary': '', 'cause': ' ', " GAP_FINDING
         "}",
         "fail", 1},
        {"{" HELD "}", GAP(GAP_FINDING), "xpass", 0},
        {"{" HELD "}", GAP(GAP_BLOCK), "xpass", 0},
        {"{" HELD "}", "{" GAP_HEAD ", 'versions': '<2', " GAP_FINDING "}", "pass", 0},
        {"{" BLOCKED "}", NULL, "blocked", 1},
        {"{" BLOCKED "}", GAP(GAP_FINDING), "blocked", 1},
        {"{" BLOCKED "}", GAP(GAP_BLOCK), "blocked", 3},
        {"{" BLOCKED "}, {" HELD ", 'clause': '" OTHER_CLAUSE "'}", GAP(GAP_BLOCK), "blocked", 0},
        {"{" BLOCKED ", 'findings': [{'label': 'early', 'seen': '0'}]}", GAP(GAP_BLOCK), "fail", 1},
        {"{" HELD "}, {" BLOCKED ", 'case': 'other'}", GAP(GAP_FINDING), "blocked", 1},
        {"{" BROKEN "}, {" BLOCKED ", 'case': 'other'}", NULL, "blocked", 1},
        {"{" BROKEN "}", GAP(GAP_FINDING), "error", 3},
        {"{" HELD "}, {" BROKEN ", 'case': 'other'}", NULL, "error", 3},
        {"{" SAW("2") "}, {" BROKEN ", 'case': 'other'}", NULL, "fail", 1},
        {"{'status': 'judged', 'controls': ['it lands']}", NULL, "error", 3},
        {"{'status': 'nonsense'}", NULL, "error", 3},
        {"{'status': 'absent'}", NULL, "absent", 3},
        {"{'status': 'absent'}, {" HELD ", 'case': 'other'}", NULL, "pass", 0},
        {"{'status': 'unstable'}", NULL, "unstable", 1},
        {"{" HELD "}, {" HELD "}", NULL, "pass", 0},
        {"{" HELD "}, {" SAW("2") "}, {" HELD "}", GAP(GAP_FINDING), "unstable", 1},
        {"{" SAW("2") "}, {" SAW("3") "}", NULL, "unstable", 1},
        {"{" HELD "}, {" HELD ", 'via': 'legacy'}", NULL, "unstable", 1},
        {"{" HELD "}, {" BROKEN "}", NULL, "error", 3},
        {"{" BROKEN "}, {" SAW("2") "}", NULL, "fail", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        json_auto_t *results = demo_run(runs[i].records, runs[i].gaps, NULL);
        if (!field_is(results, "clauses.0.verdict", runs[i].verdict) ||
            results_exit_code(results, false) != runs[i].code)
            fail_msg("run %zu: %s, exit %d", i, field(results, "clauses.0.verdict"),
                     results_exit_code(results, false));
        assert_json(results, "clauses.2.verdict", "'exempt'");
    }
}

static void a_finding_names_its_gap_or_null(G_GNUC_UNUSED void **state)
{
    json_auto_t *results =
        demo_run("{" SAW("2") "}, {" SAW("2") ", 'case': 'other'}", GAP(GAP_FINDING), NULL);
    assert_json(results, "clauses.0.findings",
                "[{'case': 'main', 'label': 'one marker', 'seen': '2', 'gap': 'twice', 'bridge': 'on'},"
                " {'case': 'other', 'label': 'one marker', 'seen': '2', 'gap': null, 'bridge': 'on'}]");
    assert_json(results, "gaps.twice.cause", "'service.py'");
    assert_json(results, "totals.fail", "1");
}

static void strict_fails_on_a_closed_gap_that_an_error_hides(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run("{" HELD "}, {" BROKEN ", 'case': 'other'}", GAP(GAP_FINDING), NULL);
    assert_int_equal(results_exit_code(results, false), EXIT_TROUBLE);
    assert_int_equal(results_exit_code(results, true), EXIT_FINDINGS);
}

static void both_modes_say_whether_the_bridge_is_needed(G_GNUC_UNUSED void **state)
{
    static const char *const runs[][2] = {
        {"{" HELD "}, {" HELD ", 'bridge': 'off'}", "'native'"},
        {"{" HELD "}, {" BLOCKED ", 'bridge': 'off'}", "'bridge-only'"},
        {"{" SAW("2") "}, {" SAW("2") ", 'bridge': 'off'}", "'neither'"},
        {"{" HELD "}, {" BROKEN ", 'bridge': 'off'}", NULL},
        {"{" HELD "}", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        json_auto_t *results = demo_run(runs[i][0], NULL, "'bridge': 'both'");
        assert_json(results, "clauses.0.bridge", runs[i][1]);
    }
}

static void selectors_end_at_a_boundary(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *selector;
        size_t rows;
        const char *message;
    } tries[] = {
        {"demo-1", 3, NULL},
        {"DEMO-1/", 3, NULL},
        {"Demo-1/2", 2, NULL},
        {"DEMO-1/2.1", 1, NULL},
        {CLAUSE, 1, NULL},
        {"DEMO", 0, "did you mean DEMO-1?"},
        {"DEMO-1/2.1/fir", 0, "did you mean " CLAUSE "?"},
        {"second", 0, "did you mean " OTHER_CLAUSE "?"},
        {"", 0, "selects no clause"},
    };
    json_auto_t *catalogue = demo_catalogue();
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        g_autoptr(GError) error = NULL;
        json_auto_t *rows = catalogue_select(catalogue, NAMES(tries[i].selector), &error);
        assert_int_equal(json_array_size(rows), tries[i].rows);
        if (tries[i].message) {
            assert_int_equal(error->code, EXIT_BAD_INPUT);
            assert_contains(error->message, tries[i].message);
        }
    }
}

static void what_is_compiled_in_loads(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *catalogue = catalogue_load(&error);
    g_autoptr(Gaps) gaps = catalogue ? gaps_load(NULL, &error) : NULL;
    if (!gaps)
        fail_msg("%s", error->message);
    EACH_MEMBER (id, gap, gaps_by_id(gaps))
        for (const char *const *list = NAMES("findings", "blocks"); *list; list++)
            EACH_ITEM (entry, json_object_get(gap, *list))
                if (!catalogue_find(catalogue, field(entry, "clause")))
                    fail_msg("the gap %s names %s, which is no clause", id, field(entry, "clause"));
}

static json_t *shard(const char *records, const char *facts, size_t row)
{
    json_t *results = demo_run(records, NULL, facts);
    json_object_set_new(results, "clauses",
                        json_pack("[O]", json_array_get(json_at(results, "clauses"), row)));
    return results;
}

static void shards_merge_only_into_a_whole_run(G_GNUC_UNUSED void **state)
{
    static const char *const seconds[][2] = {
        {"'shard': '2/2', 'seconds': 9, 'boots': 2", NULL},
        {"'shard': '1/2'", "a and b are both shard 1/2"},
        {"'shard': '2/3'", "b is shard 2/3, but a is one of 2"},
        {"'shard': '2/2', 'pins': {}", "they differ in \"pins\""},
        {"'seconds': 1", "b is not a shard"},
        {NULL, "shard 2/2 is missing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        json_auto_t *shards =
            json_pack("[o]", shard("{" HELD "}", "'shard': '1/2', 'seconds': 4, 'boots': 1", 0));
        if (seconds[i][0])
            json_array_append_new(shards,
                                  shard("{" SAW("2") ", 'clause': '" OTHER_CLAUSE "'}", seconds[i][0], 1));
        g_autoptr(GError) error = NULL;
        json_auto_t *merged = results_merge(shards, NAMES("a", "b"), &error);
        if (seconds[i][1]) {
            assert_null(merged);
            assert_contains(error->message, seconds[i][1]);
            continue;
        }
        assert_json(merged, "shard", NULL);
        assert_json(merged, "seconds", "9");
        assert_json(merged, "boots", "3");
        assert_json(merged, "totals.pass", "1");
        assert_json(merged, "clauses.1.verdict", "'fail'");
    }
}

static void folding_repeats_changes_no_row(G_GNUC_UNUSED void **state)
{
    const char *const *outcomes = NAMES(HELD, HELD ", 'via': 'legacy'", SAW("2"), SAW("3"), BLOCKED, BROKEN,
                                        "'status': 'judged'", "'status': 'unstable'");
    json_auto_t *catalogue = demo_catalogue();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GPtrArray) all = record_list_new();
        g_autoptr(GPtrArray) folded = record_list_new();
        int kinds = 1 + round % 8;
        for (int i = 0; i < 40; i++) {
            g_autofree char *text = g_strdup_printf(
                "{'clause': '" CLAUSE "', 'case': '%c', 'bridge': '%s', 'frames': [{'seq': %d}], %s}",
                g_rand_int_range(random, 'a', 'c'), g_rand_boolean(random) ? "on" : "off", i,
                outcomes[(round / 8 + g_rand_int_range(random, 0, kinds)) % 8]);
            json_auto_t *record = parsed(text);
            g_ptr_array_add(all, record_from_json(record));
            results_fold(folded, record_from_json(record));
        }
        assert_in_range(folded->len, 1, 4 * kinds);
        json_auto_t *plain = results_row(json_array_get(catalogue, 0), all, NULL, NULL),
                    *compact = results_row(json_array_get(catalogue, 0), folded, NULL, NULL);
        g_autofree char *wanted = json_compact(plain), *seen = json_compact(compact);
        assert_string_equal(seen, wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outcome_has_its_verdict_and_exit_code),
        cmocka_unit_test(a_finding_names_its_gap_or_null),
        cmocka_unit_test(strict_fails_on_a_closed_gap_that_an_error_hides),
        cmocka_unit_test(both_modes_say_whether_the_bridge_is_needed),
        cmocka_unit_test(selectors_end_at_a_boundary),
        cmocka_unit_test(what_is_compiled_in_loads),
        cmocka_unit_test(shards_merge_only_into_a_whole_run),
        cmocka_unit_test(folding_repeats_changes_no_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
