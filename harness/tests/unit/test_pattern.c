#include "base/pattern.h"
#include "base/template.h"

#include <setjmp.h>

#include <cmocka.h>

static json_t *load(const char *text)
{
    json_t *value = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    assert_true(value || !text);
    return value;
}

static void each_operator_tells_right_from_wrong(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *pattern, *right, *wrong;
    } rows[] = {
        {J({"a": 1, "b": 2}), J({"b": 2.0, "c": 3, "a": 1}), J({"a": 1})},
        {J([1, 2]), J([1.0, 2]), J([2, 1])},
        {J([1]), J([1]), J([1, 1])},
        {J({}), J({"a": 1}), J([])},
        {J(null), J(null), NULL},
        {J(1), J(1.0), J(true)},
        {J("@absent"), NULL, J(null)},
        {J("@any"), J(null), NULL},
        {J("@empty"), J([]), J(0)},
        {J("@string"), J(""), J(1)},
        {J("@text"), J("a"), J("")},
        {J("@number"), J(1.5), J("1")},
        {J("@integer"), J(2.0), J(2.5)},
        {J("@boolean"), J(false), J(0)},
        {J("@array"), J([]), J({})},
        {J("@object"), J({}), J([])},
        {J({"@exact": {"a": {"b": 1}}}), J({"a": {"b": 1.0}}), J({"a": {"b": 1, "c": 2}})},
        {J({"@exact": "@any"}), J("@any"), J("other")},
        {J({"@not": {"a": 1}}), NULL, J({"a": 1})},
        {J({"@either": ["@absent", 2]}), J(2), J(3)},
        {J({"@all": ["@array", {"@length": 1}]}), J([5]), J({"a": 5})},
        {J({"@has": 2}), J([1, 2]), J([])},
        {J({"@each": "@string"}), J({"a": "x"}), NULL},
        {J({"@first": 1}), J([1, 2]), J([2, 1])},
        {J({"@unordered": ["@number", 1]}), J([1, 2]), J([2, 2])},
        {J({"@between": [1, 2]}), J(2), J("1")},
        {J({"@contains": "b"}), J("abc"), J(["b"])},
        {J({"@regex": "^a.c$"}), J("aéc"), J("abcd")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        json_auto_t *pattern = load(rows[i].pattern), *right = load(rows[i].right),
                    *wrong = load(rows[i].wrong);
        g_autofree char *differences = pattern_differences(pattern, wrong);
        if (!pattern_validate(pattern, NULL) || !pattern_matches(pattern, right) ||
            pattern_matches(pattern, wrong) || !differences)
            fail_msg("%s", rows[i].pattern);
    }
}

static void every_differing_field_is_named(G_GNUC_UNUSED void **state)
{
    json_auto_t *pattern =
        load(J({"data": {"lang": "en", "slots": {}, "list": [{"@exact": {"a": 1}}], "ok": 1}}));
    json_auto_t *value = load(J({"data": {"ok": 1, "lang": "de", "list": [{"a": 1, "b": [2]}]}}));
    g_autofree char *differences = pattern_differences(pattern, value);
    assert_string_equal(differences, "data.lang is \"de\"; data.slots is missing; data.list.0.b is [2]");
}

static void a_mistyped_operator_is_refused(G_GNUC_UNUSED void **state)
{
    const char *patterns[] = {J("@abcent"),           J({"a": [{"@nott": 1}]}), J({"@not": "@txet"}),
                              J({"@not": 1, "a": 1}), J({"@regex": "("}),       J({"@between": [1]}),
                              J({"@either": 1}),      J({"@contains": ""})};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        json_auto_t *pattern = load(patterns[i]);
        if (pattern_validate(pattern, NULL))
            fail_msg("%s", patterns[i]);
    }
}

static json_t *random_value(GRand *random, int depth)
{
    switch (g_rand_int_range(random, 0, depth ? 6 : 4)) {
    case 0:
        return json_integer(g_rand_int_range(random, 0, 3));
    case 1:
        return json_real(g_rand_int_range(random, 0, 6) / 2.0);
    case 2:
        return json_sprintf("s%d", g_rand_int_range(random, 0, 3));
    case 3:
        return g_rand_boolean(random) ? json_null() : json_boolean(g_rand_boolean(random));
    }
    json_t *container = g_rand_boolean(random) ? json_array() : json_object();
    for (int count = g_rand_int_range(random, 0, 4); count > 0; count--) {
        char key[] = {(char)('a' + g_rand_int_range(random, 0, 4)), '\0'};
        if (json_is_array(container))
            json_array_append_new(container, random_value(random, depth - 1));
        else
            json_object_set_new(container, key, random_value(random, depth - 1));
    }
    return container;
}

static void laws_hold_for_random_values(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        json_auto_t *a = random_value(random, i % 4), *b = random_value(random, i % 4);
        json_auto_t *exact = json_pack("{s:O}", "@exact", a), *negated = json_pack("{s:O}", "@not", a);
        g_autofree char *sorted_text = json_dumps(a, JSON_SORT_KEYS | JSON_ENCODE_ANY);
        json_auto_t *sorted = load(sorted_text);
        g_autofree char *differences = pattern_differences(a, b);
        assert_true(pattern_matches(exact, sorted));
        assert_int_equal(pattern_matches(exact, b), json_same(a, b));
        assert_int_equal(pattern_matches(a, b) && pattern_matches(b, a), json_same(a, b));
        assert_int_equal(pattern_matches(negated, b), !pattern_matches(a, b));
        assert_int_equal(differences == NULL, pattern_matches(a, b));
    }
}

static bool holds(const char *name, const json_t *operand, const json_t *value)
{
    json_auto_t *pattern = json_pack("{s:O}", name, operand);
    g_autofree char *differences = pattern_differences(pattern, value);
    assert_true(pattern_validate(pattern, NULL));
    assert_int_equal(differences == NULL, pattern_matches(pattern, value));
    return differences == NULL;
}

static json_t *random_pattern(GRand *random)
{
    static const char *const kinds[] = {"@any", "@absent", "@empty", "@string", "@number", "@integer"};
    json_t *plain = g_rand_boolean(random)
                        ? random_value(random, 1)
                        : json_string(kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))]);
    return g_rand_int_range(random, 0, 3) ? plain : json_pack("{s:o}", "@not", plain);
}

static void operators_agree_with_their_definitions(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 5000; round++) {
        json_auto_t *patterns = json_array(), *items = json_array();
        for (int i = 0; i < 3; i++) {
            json_array_append_new(patterns, random_pattern(random));
            json_array_append_new(items, random_value(random, 1));
        }
        bool m[3][3], paired = false;
        for (size_t p = 0; p < 3; p++)
            for (size_t i = 0; i < 3; i++)
                m[p][i] = pattern_matches(json_array_get(patterns, p), json_array_get(items, i));
        for (int i = 0; i < 3; i++)
            paired |= m[0][i] &&
                      ((m[1][(i + 1) % 3] && m[2][(i + 2) % 3]) || (m[1][(i + 2) % 3] && m[2][(i + 1) % 3]));
        const json_t *pattern = json_array_get(patterns, 0), *item = json_array_get(items, 0);
        assert_int_equal(pattern_matches(patterns, items), m[0][0] && m[1][1] && m[2][2]);
        assert_int_equal(holds("@unordered", patterns, items), paired);
        assert_int_equal(holds("@either", patterns, item), m[0][0] || m[1][0] || m[2][0]);
        assert_int_equal(holds("@all", patterns, item), m[0][0] && m[1][0] && m[2][0]);
        assert_int_equal(holds("@has", pattern, items), m[0][0] || m[0][1] || m[0][2]);
        assert_int_equal(holds("@each", pattern, items), m[0][0] && m[0][1] && m[0][2]);
        assert_int_equal(holds("@first", pattern, items), m[0][0]);
    }
}

/* Borrowed: the value itself, or a container somewhere in it. */
static json_t *random_container(json_t *value, GRand *random)
{
    char key[] = {(char)g_rand_int_range(random, 'a', 'e'), '\0'};
    json_t *inner = json_object_get(value, key) ?: json_array_get(value, (size_t)(*key - 'a'));
    return json_is_object(inner) || json_is_array(inner) ? random_container(inner, random) : value;
}

static void only_a_further_member_leaves_a_match_whole(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 5000; round++) {
        json_auto_t *value =
            json_pack("{s:o, s:o}", "a", random_value(random, 3), "b", random_value(random, 3));
        json_auto_t *grown = json_deep_copy(value);
        json_t *place = random_container(grown, random);
        if (json_is_object(place))
            json_object_set_new(place, "further", random_value(random, 1));
        else
            json_array_append_new(place, random_value(random, 1));
        assert_int_equal(pattern_matches(value, grown), json_is_object(place));
        assert_false(pattern_matches(grown, value));
        assert_false(holds("@exact", value, grown));
    }
}

static const json_t *member_named(const char *name, void *names)
{
    return json_object_get(names, name);
}

static void templates_replace_names_after_parsing(G_GNUC_UNUSED void **state)
{
    json_auto_t *names = load(J({"quote": "a\"$b", "list": [1], "n": 5}));
    json_auto_t *made = template_json(J({"$quote": "$list", "t": "${n}th $quote $$n $", "b": true}),
                                      member_named, names, NULL);
    json_auto_t *wanted = load(J({"a\"$b": [1], "t": "5th a\"$b $n $", "b": true}));
    assert_true(json_equal(made, wanted));

    g_autoptr(GError) error = NULL;
    assert_null(template_json(J({"a": ["x $typo"]}), member_named, names, &error));
    assert_string_equal(error->message, "$typo has no value");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operator_tells_right_from_wrong),
        cmocka_unit_test(every_differing_field_is_named),
        cmocka_unit_test(a_mistyped_operator_is_refused),
        cmocka_unit_test(laws_hold_for_random_values),
        cmocka_unit_test(operators_agree_with_their_definitions),
        cmocka_unit_test(only_a_further_member_leaves_a_match_whole),
        cmocka_unit_test(templates_replace_names_after_parsing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
