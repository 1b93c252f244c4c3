/* Telling a known race from its lookalikes, and what is said of discarded attempts. */
#include "base/clock.h"
#include "base/lateness.h"
#include "base/process.h"
#include "matrix/compare.h"
#include "ovos/logs.h"
#include "report/formats.h"
#include "specs/links.h"
#include "tests/support/runs.h"

#include <sched.h>

#define FRAME(path, function) "  File \"/env/" path "\", line 9, in " function "\n    code\n"
#define MIRROR FRAME("ovos_spec_tools/messages.py", "is_mirror")
#define CHANGED "RuntimeError: dictionary changed size during iteration"

static void only_the_named_place_and_error_are_the_race(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *log, *gap;
    } logs[] = {
        {FRAME("pyee/base.py", "emit") MIRROR CHANGED, "duplicate-filter-loses-frame"},
        {MIRROR FRAME("ovos_spec_tools/messages.py", "<listcomp>") CHANGED, "duplicate-filter-loses-frame"},
        {"9 - a - ERROR - Failed to remove events for a: dictionary changed size during iteration",
         "client-walks-listeners-unlocked"},
        {"9 - a - ovos_padatious.opm:_calc_padatious_intent_cached:9 - ERROR - dictionary changed size during iteration",
         "padatious-walks-tables-unlocked"},
        {"9 - a - padacioso.opm:_calc_padacioso_intent:9 - ERROR - dictionary changed size during iteration",
         "padacioso-walks-blacklists-unlocked"},
        {"9 - a - padacioso.opm:_calc_padacioso_intent:9 - ERROR - division by zero", NULL},
        {"9 - a - ERROR - turn dropped: dictionary changed size during iteration", NULL},
        {FRAME("ovos_core/service.py", "is_mirror") CHANGED, NULL},
        {FRAME("my_ovos_spec_tools/messages.py", "is_mirror") CHANGED, NULL},
        {FRAME("ovos_spec_tools/messages.py", "forward") CHANGED, NULL},
        {MIRROR FRAME("ovos_core/service.py", "clock") CHANGED, NULL},
        {MIRROR "KeyError: 'a'\n" CHANGED, NULL},
    };
    /* A user's own gaps, for other versions. */
    g_autoptr(Gaps) gaps = demo_gaps(GAP(GAP_FINDING));
    assert_true(gaps_add_built_in_races(gaps, NULL));
    json_auto_t *sites = gaps_race_sites(gaps);
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_auto(TracebackReader) reader = {0};
        g_auto(GStrv) lines = g_strsplit(logs[i].log, "\n", -1);
        const char *gap = NULL;
        for (char **line = lines; *line; line++)
            gap = traceback_read(&reader, *line, sites) ?: gap;
        assert_string_equal(gap ?: "none", logs[i].gap ?: "none");
    }
}

#define RACE(id) \
    "{'id': '" id "', 'kind': 'race', 'package': 'a', 'versions': '', 'summary': 's', 'cause': 'c'}"

static void a_workaround_must_name_a_race(G_GNUC_UNUSED void **state)
{
    g_autoptr(Gaps) gaps = demo_gaps(GAP(GAP_FINDING) "," RACE("named") "," RACE("stale"));
    json_auto_t *workarounds =
        parsed("[{'gap': 'named', 'file': 'a.c', 'line': 1}, {'gap': '', 'file': 'a.c', 'line': 2},"
               " {'gap': 'twice', 'file': 'a.c', 'line': 3}]");
    g_autoptr(GString) out = g_string_new(NULL);
    assert_int_equal(links_check_races(workarounds, gaps, out), 3);
    assert_contains(out->str, "a.c:2: the workaround names \"\"");
    assert_contains(out->str, "a.c:3: the workaround names \"twice\"");
    assert_contains(out->str, "the race stale has no workaround");
}

/* Each time voids two attempts. */
static json_t *run_struck(int times)
{
    g_autoptr(GString) record = g_string_new("{" HELD ", 'voided': [{'reason': 'the machine was <late>'}");
    for (int i = 0; i < 2 * times; i++)
        g_string_append_printf(record, ", {'reason': 'it struck', 'gap': 'named', 'stack': 'a', 'seq': %d}",
                               i / 2);
    return demo_run(g_string_append(record, "]}")->str, RACE("named"), NULL);
}

static void discarded_attempts_are_in_every_report(G_GNUC_UNUSED void **state)
{
    json_auto_t *results = run_struck(2), *comparison = compare_results(results, results, false);
    assert_json(results, "clauses.0.cases.0.voided.0",
                "{'reason': 'the machine was <late>', 'sender': null, 'gap': null, 'seq': 0}");
    assert_json(results, "gaps.named.kind", "'race'");
    g_autofree char *summary = markdown_summary(results, comparison), *junit = junit_text(results);
    assert_contains(summary, "4 attempts: it struck (named, 2 times)");
    assert_contains(summary, "1 attempt: the machine was");
    assert_contains(junit, "<flakyFailure type=\"rerun\" message=\"the machine was &lt;late&gt;\">");
}

static void a_race_that_is_clearly_commoner_is_worse(G_GNUC_UNUSED void **state)
{
    const int counts[][3] = {
        {0, 3, EXIT_CLEAN}, {0, 10, EXIT_FINDINGS}, {20, 35, EXIT_CLEAN}, {30, 0, EXIT_CLEAN}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        json_auto_t *before = run_struck(counts[i][0]), *after = run_struck(counts[i][1]),
                    *comparison = compare_results(before, after, false);
        assert_int_equal(compare_exit_code(comparison), counts[i][2]);
    }
}

static void a_check_that_is_no_longer_reached_is_worse(G_GNUC_UNUSED void **state)
{
    json_auto_t *both = demo_run("{'status': 'judged', 'held': ['one marker', 'no echo']}", NULL, NULL),
                *reworded = demo_run("{'status': 'judged', 'held': ['one marker', 'no copy']}", NULL, NULL),
                *one = demo_run("{" HELD "}", NULL, NULL), *dropped = compare_results(both, one, false),
                *added = compare_results(one, both, false), *same = compare_results(both, reworded, false);
    assert_contains(field(dropped, "worse.0.why.0"), "no longer reaches \"no echo\"");
    assert_true(compare_exit_code(added) == EXIT_CLEAN && compare_exit_code(same) == EXIT_CLEAN);
}

/* Two loops on one core wait for each other, however fast the machine is. */
static void waiting_for_a_core_is_lateness(G_GNUC_UNUSED void **state)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    ProcessSpec loop = {.argv = NAMES("sh", "-c", "while :; do :; done")};
    g_autoptr(Process) first = process_start(&loop, NULL);
    g_autoptr(Process) second = process_start(&loop, NULL);
    Lateness *lateness = lateness_new();
    double start = clock_now();
    for (int i = 0; i < 600 && lateness_between(lateness, start, clock_now()) < 0.3; i++) {
        g_usleep(G_USEC_PER_SEC / 10);
        lateness_sample(lateness, (pid_t[]){process_pid(first)}, 1, 0);
    }
    double end = clock_now(), late = lateness_between(lateness, start, end);
    assert_true(late >= 0.3 && late <= end - start);
    assert_true(lateness_between(lateness, end, end + 1) == 0);
    lateness_free(lateness);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_named_place_and_error_are_the_race),
        cmocka_unit_test(a_workaround_must_name_a_race),
        cmocka_unit_test(discarded_attempts_are_in_every_report),
        cmocka_unit_test(a_race_that_is_clearly_commoner_is_worse),
        cmocka_unit_test(a_check_that_is_no_longer_reached_is_worse),
        cmocka_unit_test(waiting_for_a_core_is_lateness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
