#include "matrix/gap_edits.h"
#include "tests/support/runs.h"

#define NEWER "'pins': {'ovos-core': {'version': '2.1a1+g12'}}"
#define DESCRIBED .package = "ovos-core", .kind = "bug", .summary = "two markers", .cause = "service.py"

static void a_broken_file_is_named_with_line_and_cause(G_GNUC_UNUSED void **state)
{
    static const char *const files[][2] = {
        {"{'format': 1,\n'gaps': [,]}", "g.json:2: not valid JSON"},
        {"{\n'format': 2}", "g.json:2: format 2 is newer"},
        {"[]", "g.json:1: not a gap file"},
        {"{'format': 1, 'gaps': [\n" GAP(GAP_BLOCK) ",\n{'id': 'b',\n'kind': 'typo'}]}",
         "g.json:4: \"kind\" is \"typo\""},
        {"{'format': 1, 'gaps': [{" GAP_HEAD ",\r\n'versions': '2.0'}]}",
         "g.json:2: \"versions\": \"2.0\" is not a range"},
        {"{'format': 1, 'gaps': [" GAP("\n\n'brige': 'on'") "]}", "g.json:3: there is no field \"brige\""},
        {"{'format': 1, 'gaps': [" GAP("'link': 'javascript:x'") "]}", "not an http or https address"},
        {"{'format': 1, 'gaps': [" GAP(
             "'findings': [\n{'clause': 'é', 'case': 'b', 'label': 'c', 'seen': '1'},\n{'clause': 'a', 'case': 'b', 'label': 'c', 'seen': 2}]") "]}",
         "g.json:3: \"seen\" must be text"},
        {"{'format': 1, 'gaps': [\n" GAP(GAP_BLOCK) ",\n" GAP(GAP_BLOCK) "]}",
         "g.json:3: the gap twice is defined twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Gaps) gaps = gaps_new();
        g_autoptr(GError) error = NULL;
        g_autofree char *text = requoted(files[i][0]);
        assert_false(gaps_add(gaps, "g.json", text, &error));
        assert_int_equal(error->code, EXIT_BAD_INPUT);
        assert_contains(error->message, files[i][1]);
    }
}

/* {ID: gap} afterwards, or the error as a string. */
static json_t *accepted(const char *known, const char *records, const char *facts, Acceptance how)
{
    g_autoptr(Gaps) gaps = demo_gaps(known);
    json_auto_t *results = demo_run(records, NULL, facts);
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (!gaps_accept(gaps, results, json_object_get(results, "clauses"), &how, log, &error))
        return json_string(error->message);
    return json_incref(gaps_by_id(gaps));
}

static void accept_makes_a_gap_from_the_selected_faults(G_GNUC_UNUSED void **state)
{
    json_auto_t *all = accepted(NULL, "{" SAW("2") "}, {" SAW("2") ", 'case': 'other'}", NULL,
                                (Acceptance){.gap = "twice", .case_glob = "m*", DESCRIBED});
    assert_json(all, "twice", GAP(GAP_FINDING));
    json_auto_t *off = accepted(NULL, "{" HELD "}, {" BLOCKED ", 'bridge': 'off'}", "'bridge': 'both'",
                                (Acceptance){.gap = "twice", DESCRIBED});
    assert_json(off, "twice", GAP("'bridge': 'off', " GAP_BLOCK));
}

static void accept_refuses_a_gap_that_would_explain_nothing(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *records;
        Acceptance how;
        const char *message;
    } tries[] = {
        {"{" SAW("2") "}",
         {.gap = "new", .package = "ovos-core"},
         "give --package, --kind, --summary and --cause"},
        {"{" SAW("2") "}",
         {"new", .package = "ovos-core", .kind = "bug", .summary = "s", .cause = " "},
         "needs a"},
        {"{" SAW("2") "}",
         {"new", .package = "nope", .kind = "bug", .summary = "s", .cause = "c"},
         "not among the pins"},
        {"{" SAW("2") "}", {.gap = "new", .versions = "<1", DESCRIBED}, "these results are of 2.0"},
        {"{" SAW("2") "}", {.gap = "new", .label_glob = "typo*", DESCRIBED}, "holds no finding"},
        {"{" SAW("2") "}, {" HELD "}", {.gap = "new", DESCRIBED}, "holds no finding"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        json_auto_t *message = accepted(NULL, tries[i].records, NULL, tries[i].how);
        assert_contains(json_string_value(message) ?: "", tries[i].message);
    }
}

static void a_draft_gives_way_to_a_gap(G_GNUC_UNUSED void **state)
{
    json_auto_t *drafts = accepted(NULL, "{" SAW("2") "}", NULL, (Acceptance){0});
    json_t *draft = json_object_get(drafts, "draft-demo-1-2.1-first");
    assert_json(draft, "cause", "''");
    g_autofree char *text = json_line(draft);
    json_auto_t *again = accepted(text, "{" SAW("2") "}", NULL, (Acceptance){0});
    assert_true(json_equal(again, drafts));
    json_auto_t *all = accepted(text, "{" SAW("2") "}", NULL, (Acceptance){.gap = "twice", DESCRIBED});
    assert_json(all, "", "{'twice': " GAP(GAP_FINDING) "}");
}

static void a_gap_follows_a_new_version_only_with_the_same_symptom(G_GNUC_UNUSED void **state)
{
    json_auto_t *same = accepted(GAP(GAP_FINDING), "{" SAW("2") "}", NEWER, (Acceptance){0});
    assert_json(same, "twice.versions", "'>=2.0,<=2.1a1'");
    assert_int_equal(json_object_size(same), 1);
    json_auto_t *changed = accepted(GAP(GAP_FINDING), "{" SAW("3") "}", NEWER, (Acceptance){0});
    assert_json(changed, "twice.versions", "'==2.0'");
    assert_int_equal(json_object_size(changed), 2);
}

static void prune_drops_only_what_the_run_shows_closed(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *gap, *records, *facts;
        bool dropped;
    } runs[] = {
        {GAP(GAP_FINDING), "{" HELD "}", NULL, true},
        {GAP(GAP_BLOCK), "{" HELD "}", NULL, true},
        {GAP(GAP_FINDING), "{" HELD "}", NEWER, true},
        {GAP(GAP_FINDING), "{'status': 'judged', 'held': ['renamed']}", NULL, true},
        {GAP(GAP_FINDING), "{" HELD ", 'case': 'renamed'}", NULL, true},
        {GAP(GAP_FINDING), "{" HELD ", 'case': 'other'}", "'tier': 'smoke'", false},
        {GAP(GAP_FINDING), "{" HELD "}", "'pins': {'ovos-core': {'version': '1.9'}}", false},
        {GAP(GAP_FINDING), "{" SAW("3") "}", NULL, true},
        {GAP(GAP_FINDING), "{" BLOCKED "}", NULL, false},
        {GAP(GAP_FINDING), "{" BROKEN "}, {" HELD ", 'case': 'other'}", NULL, false},
        {GAP(GAP_FINDING), "{" HELD "}, {" BROKEN "}", NULL, false},
        {GAP(GAP_FINDING), "{" HELD ", 'case': 'monitor'}", NULL, false},
        {GAP(GAP_FINDING), "{'status': 'absent'}", NULL, false},
        {GAP(GAP_FINDING), "", NULL, false},
        {GAP(GAP_FINDING), "{" HELD "}, {" SAW("2") ", 'bridge': 'off'}", NULL, false},
        {GAP("'bridge': 'off', " GAP_FINDING), "{" HELD "}", NULL, false},
        {GAP(GAP_FINDING ", " GAP_BLOCK), "{" SAW("2") "}", NULL, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Gaps) gaps = demo_gaps(runs[i].gap);
        json_auto_t *results = demo_run(runs[i].records, runs[i].gap, runs[i].facts);
        g_autoptr(GString) log = g_string_new(NULL);
        gaps_prune(gaps, results, json_object_get(results, "clauses"), log);
        if (!gaps_find(gaps, "twice") != runs[i].dropped)
            fail_msg("run %zu: %s", i, log->str);
    }
}

static void a_gap_that_the_run_could_not_show_still_counts(G_GNUC_UNUSED void **state)
{
    const char *later = "'pins': {'ovos-core': {'version': '2.1'}}, 'bridge': 'on'";
    const char *held = "{" SAW("3") ", 'clause': '" OTHER_CLAUSE "'}, {" HELD "}";
    const char *other =
        "{'id': 'other', 'kind': 'bug', 'package': 'ovos-core', 'versions': '==2.1', 'summary': 's', "
        "'cause': 'c', 'findings': [{'clause': '" OTHER_CLAUSE
        "', 'case': 'main', 'label': 'one marker', 'seen': '3'}]}";
    g_autofree char *mended = g_strconcat(other, ", " GAP(GAP_FINDING), NULL),
                    *hidden = g_strconcat(other, ", " GAP("'bridge': 'off', " GAP_FINDING), NULL);
    json_auto_t *a = demo_run(held, mended, later), *b = demo_run(held, hidden, later);
    assert_json(a, "packages.ovos-core.known_gaps", "1");
    assert_json(b, "packages.ovos-core.known_gaps", "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gap_that_the_run_could_not_show_still_counts),
        cmocka_unit_test(a_broken_file_is_named_with_line_and_cause),
        cmocka_unit_test(accept_makes_a_gap_from_the_selected_faults),
        cmocka_unit_test(accept_refuses_a_gap_that_would_explain_nothing),
        cmocka_unit_test(a_draft_gives_way_to_a_gap),
        cmocka_unit_test(a_gap_follows_a_new_version_only_with_the_same_symptom),
        cmocka_unit_test(prune_drops_only_what_the_run_shows_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
