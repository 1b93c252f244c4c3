#include "base/json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static json_t *parse(const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    assert_non_null(value);
    return value;
}

static bool same(const char *a, const char *b)
{
    json_auto_t *left = parse(a), *right = parse(b);
    assert_int_equal(json_same(left, right), json_same(right, left));
    return json_same(left, right);
}

static void assert_line(const json_t *value, const char *expected)
{
    g_autofree char *line = json_line(value);
    assert_string_equal(line, expected);
}

static void broken_json_is_bad_input_with_its_line(G_GNUC_UNUSED void **state)
{
    const char *texts[] = {"{\"a\": 1,\n\"b\": }", "{\"a\": 1,\n\"a\": 2}", "{}\n{}"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(json_read_text(texts[i], "gaps.json", &error));
        assert_int_equal(error->code, EXIT_BAD_INPUT);
        assert_true(g_str_has_prefix(error->message, "gaps.json:2: not valid JSON"));
    }
}

static void a_path_steps_through_objects_and_arrays(G_GNUC_UNUSED void **state)
{
    json_auto_t *value = parse("{\"a\": {\"list\": [\"x\", {\"b\": null}], \"0\": 5}}");
    assert_string_equal(json_text_at(value, "a.list.0"), "x");
    assert_true(json_is_null(json_at(value, "a.list.1.b")));
    assert_int_equal(json_integer_value(json_at(value, "a.0")), 5);
    assert_ptr_equal(json_at(value, ""), value);
    assert_null(json_text_at(value, "a.0"));
    const char *absent[] = {"b", "a.lis", "a.list.2", "a.list.b", "a.list.0.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(absent); i++)
        assert_null(json_at(value, absent[i]));
    assert_null(json_at(NULL, "a"));
}

static void sameness_ignores_key_order_and_the_type_of_a_number(G_GNUC_UNUSED void **state)
{
    assert_true(same("{\"a\": [1], \"b\": 2.0}", "{\"b\": 2, \"a\": [1.0]}"));
    assert_true(json_same(NULL, NULL));
    assert_false(json_same(NULL, json_null()));
    assert_false(same("1", "true"));
    assert_false(same("1", "1.5"));
    assert_false(same("9007199254740993", "9007199254740992"));
    assert_false(same("[1, 2]", "[2, 1]"));
    assert_false(same("[1]", "[1, 1]"));
    assert_false(same("{}", "{\"a\": null}"));
}

static void a_line_tells_null_from_missing(G_GNUC_UNUSED void **state)
{
    json_auto_t *value = parse("{\"a\": [0.1, \"x\\ny\"]}");
    assert_line(value, "{\"a\": [0.1, \"x\\ny\"]}");
    assert_line(json_null(), "null");
    assert_line(NULL, "missing");
}

static void any_bytes_become_a_string(G_GNUC_UNUSED void **state)
{
    json_auto_t *text = json_text("a\xFFz");
    assert_string_equal(json_string_value(text), "a\uFFFDz");
    assert_true(json_is_null(json_text(NULL)));
}

static void a_merge_joins_objects_replaces_the_rest_and_shares_nothing(G_GNUC_UNUSED void **state)
{
    json_auto_t *target = parse("{\"a\": {\"x\": 1}, \"b\": [1]}");
    json_auto_t *changes = parse("{\"a\": {\"y\": 2}, \"b\": [2]}");
    json_merge(target, changes);
    json_array_clear(json_object_get(changes, "b"));
    assert_line(target, "{\"a\": {\"x\": 1, \"y\": 2}, \"b\": [2]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_json_is_bad_input_with_its_line),
        cmocka_unit_test(a_path_steps_through_objects_and_arrays),
        cmocka_unit_test(sameness_ignores_key_order_and_the_type_of_a_number),
        cmocka_unit_test(a_line_tells_null_from_missing),
        cmocka_unit_test(any_bytes_become_a_string),
        cmocka_unit_test(a_merge_joins_objects_replaces_the_rest_and_shares_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
