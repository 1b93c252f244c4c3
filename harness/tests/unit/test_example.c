#include "audit/example.h"
#include "base/pattern.h"
#include "base/template.h"

#include <setjmp.h>

#include <cmocka.h>

static const char *const patterns[] = {
    J({"a": 1, "b": {"c": "@text", "d": "@absent"}}),
    J([true, null, "@number"]),
    J({"@exact": {"a": []}}),
    J({"a": "@any"}),
    J({"a": "@empty"}),
    J({"@not": {"@has": {"name": "x"}}}),
    J({"@either": ["@integer", "@boolean"]}),
    J({"@all": [{"@contains": "one"}, {"@regex": "t[wv]o"}]}),
    J({"@has": {"name": "x"}}),
    J({"@each": {"@regex": "^[^:]+$"}}),
    J({"@first": 3}),
    J({"@unordered": ["a", "b"]}),
    J({"@length": {"@between": [2, 4]}}),
};

static void examples_match_and_contradictions_do_not(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        json_auto_t *pattern = json_loads(patterns[i], JSON_DECODE_ANY, NULL);
        json_auto_t *example = pattern_example(pattern, NULL),
                    *edits = pattern_contradictions(pattern, example);
        if (!pattern_matches(pattern, example) || !json_array_size(edits))
            fail_msg("no example, or no contradiction, of %s", patterns[i]);
        for (size_t each = 0; each < json_array_size(edits); each++) {
            json_auto_t *edited = json_edited(example, json_array_get(edits, each));
            assert_false(pattern_matches(pattern, edited));
        }
    }
}

static void a_pattern_that_takes_everything_has_no_contradiction(G_GNUC_UNUSED void **state)
{
    json_auto_t *pattern = json_loads(J({"@either": ["@any", "@absent"]}), 0, NULL),
                *value = json_string("a");
    json_auto_t *edits = pattern_contradictions(pattern, value);
    assert_int_equal(json_array_size(edits), 0);
}

static void a_contradiction_changes_one_field(G_GNUC_UNUSED void **state)
{
    json_auto_t *pattern = json_loads(J({"a.b": {"c": true}}), 0, NULL);
    json_auto_t *value = json_loads(J({"a.b": {"c": true, "d": 1}, "e": 2}), 0, NULL);
    json_auto_t *edits = pattern_contradictions(pattern, value),
                *edited = json_edited(value, json_at(edits, "0"));
    json_auto_t *wanted = json_loads(J({"a.b": {"c": false, "d": 1}, "e": 2}), 0, NULL);
    assert_true(json_equal(edited, wanted));
}

static void regular_expressions_get_examples(G_GNUC_UNUSED void **state)
{
    const char *const regexes[] = {"(?i)time[d ]*out",    " - [A-Z]+ - .*(?i:d-?bus|mpris)",
                                   "^a\\.b\\d{3}\\z",     "['\" :=]stop\\b",
                                   "(?=.*one)(?=.*two)",  "^(?!no)yes|never$",
                                   "^[0-9a-f]{2}(-x){2}$"};
    for (size_t i = 0; i < G_N_ELEMENTS(regexes); i++) {
        g_autofree char *example = regex_example(regexes[i]);
        if (!g_regex_match_simple(regexes[i], example, 0, 0))
            fail_msg("\"%s\" is no example of %s", example, regexes[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_match_and_contradictions_do_not),
        cmocka_unit_test(a_pattern_that_takes_everything_has_no_contradiction),
        cmocka_unit_test(a_contradiction_changes_one_field),
        cmocka_unit_test(regular_expressions_get_examples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
