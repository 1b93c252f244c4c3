/* A check with several faults: how they are told apart, compared, and explained by gaps. */
#include "matrix/compare.h"
#include "matrix/faults.h"
#include "matrix/gap_edits.h"
#include "tests/support/runs.h"

#define GAP_OF(versions, seen)                                                                          \
    "{" GAP_HEAD ", 'versions': '" versions "', 'findings': [{'clause': '" CLAUSE "', 'case': 'main', " \
    "'label': 'one marker', 'seen': '" seen "'}]}"
#define ON(version) "'pins': {'ovos-core': {'version': '" version "'}}"

static void a_list_falls_into_its_faults(G_GNUC_UNUSED void **state)
{
    static const char *const lists[][2] = {
        {"2", "['2']"},
        {"data.a is 1; data.b is missing", "['data.a is 1', 'data.b is missing']"},
        {"x:y: a is 1; b is 2 | z: a is 1", "['x:y: a is 1', 'x:y: b is 2', 'z: a is 1']"},
        {"p, q: lacks a, b", "['p: lacks a', 'p: lacks b', 'q: lacks a', 'q: lacks b']"},
        {"de/a.voc; de/b.voc; and 4 more", "['de/a.voc', 'de/b.voc', 'and 4 more']"},
        {"first, second, first", "['first, second, first']"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        json_auto_t *faults = faults_in(lists[i][0]);
        assert_json(faults, "", lists[i][1]);
        EACH_ITEM (fault, faults) {
            json_auto_t *again = faults_in(field(fault, ""));
            assert_true(json_array_size(again) == 1 && json_equal(fault, json_at(again, "0")));
        }
    }
    json_auto_t *quoted = faults_in("text is \"a; b \\\" | c\"; lang is null");
    assert_int_equal(json_array_size(quoted), 2);
}

static void each_fault_has_its_own_class(G_GNUC_UNUSED void **state)
{
    static const char *const moves[][3] = {
        {"{" SAW("missing") "}", "{" SAW("null") "}", "changed"},
        {"{" SAW("missing") "}", "{" SAW("a is 1; b is 2") "}", "changed"},
        {"{" SAW("a is 1; b is 2") "}", "{" SAW("missing") "}", "worse"},
        {"{" SAW("a is missing") "}", "{" SAW("a is null") "}", "changed"},
        {"{" SAW("a is missing") "}", "{" SAW("a.b is 1") "}", "changed"},
        {"{" SAW("a is 1") "}", "{" SAW("a is 1; ab is 2") "}", "worse"},
        {"{" SAW("a is 1") "}", "{" SAW("b is 1") "}", "worse better"},
        {"{" SAW("a is 1; b is 2") "}", "{" SAW("b is 3") "}", "changed better"},
        {"{" SAW("de lacks a; de lacks b") "}", "{" SAW("de lacks b") "}", "better"},
        {"{" SAW("de lacks a") "}", "{" SAW("de lacks b") "}", "worse better"},
        {"{" SAW("has unwanted a, b") "}", "{" SAW("has unwanted a, b, c") "}", "worse"},
        {"{" BLOCKED "}", "{" SAW("2") "}", "new better"},
        {"{" BROKEN "}", "{" SAW("2") "}", "unjudged"},
        {"{" HELD "}", "{" HELD ", 'findings': [{'label': 'a further check', 'seen': '2'}]}", "new"},
        {"{" HELD "}", "{" HELD ", 'findings': [{'label': 'none dies', 'seen': 'core died', 'fatal': true}]}",
         "worse"},
        {"{" BLOCKED ", 'held': ['early']}", "{" BLOCKED "}", "worse"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        json_auto_t *before = demo_run(moves[i][0], NULL, NULL), *after = demo_run(moves[i][1], NULL, NULL);
        json_auto_t *lenient = compare_results(before, after, false),
                    *strict = compare_results(before, after, true);
        for (const char *const *class = NAMES("worse", "changed", "new", "better", "unjudged"); *class;
             class ++)
            if (!field_size(lenient, *class) != !strstr(moves[i][2], *class))
                fail_msg("move %zu: %s", i, json_line(lenient));
        assert_int_equal(compare_fails(lenient), strstr(moves[i][2], "worse") != NULL);
        assert_int_equal(compare_fails(strict), g_regex_match_simple("worse|changed|new", moves[i][2], 0, 0));
    }
}

static void gaps_decide_a_row_that_the_earlier_run_did_not_select(G_GNUC_UNUSED void **state)
{
    json_auto_t *before =
        demo_run("{" HELD ", 'clause': '" OTHER_CLAUSE "'}", NULL, "'selectors': ['DEMO-1/2.10']");
    json_array_remove(json_at(before, "clauses"), 0);
    for (int explained = 0; explained < 2; explained++) {
        json_auto_t *after = demo_run("{" SAW("2") "}, {" HELD ", 'clause': '" OTHER_CLAUSE "'}",
                                      explained ? GAP(GAP_FINDING) : NULL, NULL);
        json_auto_t *comparison = compare_results(before, after, false);
        assert_int_equal(compare_exit_code(comparison), !explained);
        assert_json(comparison, "new.0.id", explained ? NULL : "'" CLAUSE "'");
    }
}

static void a_gap_explains_its_own_faults_on_its_own_and_later_versions(G_GNUC_UNUSED void **state)
{
    static const char *const runs[][5] = {
        {"{" SAW("a is 1") "}", GAP_OF("==2.0", "a is 1; b is 2"), ON("2.0"), "'xfail'"},
        {"{" SAW("a is 1; c is 3") "}", GAP_OF("==2.0", "a is 1; b is 2"), ON("2.0"), "'fail'"},
        {"{" SAW("de/a; de/b; de/c") "}", GAP_OF("==2.0", "de/a; and 2 more"), ON("2.0"), "'xfail'"},
        {"{" SAW("de/a; de/b; de/c; de/d") "}", GAP_OF("==2.0", "de/a; and 2 more"), ON("2.0"), "'fail'"},
        {"{" SAW("2") "}", GAP_OF("==2.0", "2"), ON("2.1a1"), "'xfail'", "true"},
        {"{" SAW("2") "}", GAP_OF(">=1,<=2.0", "2"), ON("3"), "'xfail'", "true"},
        {"{" SAW("3") "}", GAP_OF("==2.0", "2"), ON("2.1"), "'fail'"},
        {"{" SAW("2") "}", GAP_OF("==2.0", "2"), ON("1.9"), "'fail'"},
        {"{" SAW("2") "}", GAP_OF("<2.1", "2"), ON("2.2"), "'fail'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        json_auto_t *results = demo_run(runs[i][0], runs[i][1], runs[i][2]);
        assert_json(results, "clauses.0.verdict", runs[i][3]);
        assert_json(results, "clauses.0.findings.0.carried", runs[i][4]);
    }
}

static void half_a_fix_leaves_nothing_stale(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = demo_run("{" SAW("a is null; b is 2") "}", NULL, ON("2.1"));
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Gaps) pruned = demo_gaps(GAP_OF("==2.0", "a is missing; b is 2; c is 3"));
    gaps_prune(pruned, results, json_at(results, "clauses"), log);
    assert_json(gaps_find(pruned, "twice"), "findings.0.seen", "'b is 2'");
    assert_json(gaps_find(pruned, "twice"), "findings.1", NULL);

    g_autoptr(Gaps) accepted = demo_gaps(GAP_OF("==2.0", "a is missing; b is 2"));
    assert_true(gaps_accept(accepted, results, json_at(results, "clauses"), &(Acceptance){.gap = "twice"},
                            log, NULL));
    assert_json(gaps_find(accepted, "twice"), "findings.1.seen", "'a is null'");
    assert_json(gaps_find(accepted, "twice"), "findings.2", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_falls_into_its_faults),
        cmocka_unit_test(each_fault_has_its_own_class),
        cmocka_unit_test(gaps_decide_a_row_that_the_earlier_run_did_not_select),
        cmocka_unit_test(a_gap_explains_its_own_faults_on_its_own_and_later_versions),
        cmocka_unit_test(half_a_fix_leaves_nothing_stale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
