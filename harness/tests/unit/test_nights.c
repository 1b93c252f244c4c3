#include "daemon/briefs.h"
#include "daemon/night_summary.h"
#include "daemon/targets.h"
#include "matrix/compare.h"
#include "tests/support/runs.h"

static void the_last_night_follows_the_local_clock(G_GNUC_UNUSED void **state)
{
    static const char *const nights[][3] = {
        {"03:00", "2026-05-10T02:59:59+02", "2026-05-09T03:00:00+02"},
        {"3:00", "2026-05-10T03:00:00+02", "2026-05-10T03:00:00+02"},
        {"23:09", "2026-01-01T12:00:00+01", "2025-12-31T23:09:00+01"},
        /* 02:30 is skipped in spring and comes twice in autumn; each is one night. */
        {"02:30", "2026-03-29T12:00:00+02", "2026-03-29T03:00:00+02"},
        {"02:30", "2026-10-25T02:45:00+02", "2026-10-24T02:30:00+02"},
        {"02:30", "2026-10-25T02:45:00+01", "2026-10-25T02:30:00+01"},
    };
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("CET-1CEST,M3.5.0,M10.5.0/3");
    for (size_t i = 0; i < G_N_ELEMENTS(nights); i++) {
        g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(nights[i][1], NULL);
        g_autoptr(GDateTime) now = g_date_time_to_timezone(moment, zone);
        g_autoptr(GDateTime) night = g_date_time_new_from_iso8601(nights[i][2], NULL);
        assert_int_equal(targets_last_night(nights[i][0], now), g_date_time_to_unix(night));
        assert_int_equal(targets_last_night("never", now), 0);
    }
}

static void the_shipped_targets_are_judged_in_both_modes(G_GNUC_UNUSED void **state)
{
    json_auto_t *file = targets_load(NULL, NULL);
    const char *const *names = NAMES("dev", "alpha", "testing", "stable", "lock", "old-skills");
    assert_int_equal(field_size(file, "targets"), 6);
    EACH_ITEM (target, json_object_get(file, "targets")) {
        assert_string_equal(field(target, "name"), names[target_index]);
        assert_json(target, "bridge", "'both'");
    }
}

static void a_share_counts_known_gaps_against_the_stack_and_errors_not_at_all(G_GNUC_UNUSED void **state)
{
    json_auto_t *gapped =
        demo_run("{" SAW("2") "}, {" HELD ", 'clause': '" OTHER_CLAUSE "'}", GAP(GAP_FINDING), NULL);
    json_auto_t *broken = demo_run("{" BROKEN "}, {" HELD ", 'clause': '" OTHER_CLAUSE "'}", NULL, NULL);
    json_auto_t *half = brief_of_run(gapped, "dev", "dev"), *none = brief_of_run(broken, "dev", "dev");
    assert_json(half, "specs", "{'DEMO-1': [1, 2]}");
    assert_json(none, "specs", "{}");
}

static void legacy_passes_hold_and_are_counted_apart(G_GNUC_UNUSED void **state)
{
    json_auto_t *results =
        parsed("{'started': 'today', 'clauses': ["
               " {'id': 'A-1/1/old', 'verdict': 'pass', 'via': 'legacy'},"
               " {'id': 'A-1/1/new', 'verdict': 'pass'},"
               " {'id': 'A-1/1/broken', 'verdict': 'xfail', 'via': 'legacy', 'findings': [{}]},"
               " {'id': 'B-1/1/new', 'verdict': 'pass'},"
               " {'id': 'C-1/1/old', 'verdict': 'pass', 'via': 'legacy'},"
               " {'id': 'C-1/1/lost', 'verdict': 'error'}]}");
    json_auto_t *brief = brief_of_run(results, "dev", "dev");
    assert_json(brief, "specs", "{'A-1': [2, 3], 'B-1': [1, 1]}");
    assert_json(brief, "legacy_passes", "{'A-1': 1}");
}

static void a_gap_has_closed_when_nothing_of_it_is_left(G_GNUC_UNUSED void **state)
{
    static const char gap[] =
        GAP(GAP_FINDING ", 'blocks': [{'clause': '" OTHER_CLAUSE "', 'case': 'main', 'label': 'it lands'}]");
    static const char *const later[][2] = {
        {"{" HELD "}, {" HELD ", 'clause': '" OTHER_CLAUSE "'}", "['twice']"},
        {"{" HELD "}, {" BLOCKED ", 'clause': '" OTHER_CLAUSE "'}", "[]"},
        {"{" HELD "}, {" BROKEN ", 'clause': '" OTHER_CLAUSE "'}", "[]"},
        {"{" SAW("3") "}, {" HELD ", 'clause': '" OTHER_CLAUSE "'}", "[]"}};
    json_auto_t *before = demo_run("{" SAW("2") "}, {" BLOCKED ", 'clause': '" OTHER_CLAUSE "'}", gap, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(later); i++) {
        json_auto_t *after = demo_run(later[i][0], gap, "'pins': {'ovos-core': {'version': '2.1'}}");
        json_auto_t *closed = compare_closed_gaps(before, after);
        assert_json(closed, "", later[i][1]);
    }
}

static void the_morning_says_only_what_changed(G_GNUC_UNUSED void **state)
{
    json_auto_t *bad = demo_run("{" SAW("2") "}", NULL, NULL), *good = demo_run("{" HELD "}", NULL, NULL);
    json_auto_t *targets = json_pack("[{s:s, s:o}, {s:s, s:o, s:[s]}]", "name", "stable", "comparison",
                                     compare_results(bad, bad, false), "name", "dev", "comparison",
                                     compare_results(bad, good, false), "closed_gaps", "twice");
    g_autofree char *text = night_summary_text(targets);
    assert_int_equal(night_summary_exit_code(targets), EXIT_CLEAN);
    assert_contains(text, "### Gaps that closed\n\n- `twice`\n");
    assert_contains(text, "Nothing changed in: stable.");
    assert_null(strstr(text, "## stable"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_night_follows_the_local_clock),
        cmocka_unit_test(the_shipped_targets_are_judged_in_both_modes),
        cmocka_unit_test(a_share_counts_known_gaps_against_the_stack_and_errors_not_at_all),
        cmocka_unit_test(legacy_passes_hold_and_are_counted_apart),
        cmocka_unit_test(a_gap_has_closed_when_nothing_of_it_is_left),
        cmocka_unit_test(the_morning_says_only_what_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
