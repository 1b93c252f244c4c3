#include "base/skim.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static json_t *parse_by_jansson(const char *text, size_t size)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    if (memchr(text, 0, size))
        return NULL; /* jansson passes over a NUL that follows a number or a literal */
    return json_loadb(text, size, flags, NULL)
               ?: json_loadb(text, size, flags | JSON_DECODE_INT_AS_REAL, NULL);
}

static void assert_written_alike(const json_t *value)
{
    g_autofree char *own = json_exact_line(value), *theirs = json_dumps(value, JSON_ENCODE_ANY);
    assert_string_equal(own, theirs);
}

static void assert_agrees_with_jansson(const char *text, size_t size)
{
    Sought inner[] = {{.key = "b"}, {0}}, outer[] = {{.key = "a", .within = inner}, {0}};
    json_auto_t *whole = parse_by_jansson(text, size);
    if (skim(text, size, outer) != (whole != NULL))
        fail_msg("jansson %s: %s", whole ? "takes" : "refuses", text);
    if (whole) {
        bool repeats_a_key;
        json_error_t problem;
        json_auto_t *built = excerpt_json((Excerpt){text, size}, &repeats_a_key),
                    *unique = json_loadb(text, size,
                                         JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL |
                                             JSON_REJECT_DUPLICATES,
                                         &problem);
        assert_true(json_same(built, whole) && repeats_a_key == !unique);
        assert_written_alike(built);
    }
    json_auto_t *a = excerpt_json(outer->value, NULL), *b = excerpt_json(inner->value, NULL);
    assert_true(json_same(a, json_object_get(whole, "a")));
    assert_true(json_same(b, json_object_get(a, "b")));
    g_autofree char *string = excerpt_text(inner->value);
    assert_int_equal(g_strcmp0(string, json_string_value(b)), 0);
}

static const char *const samples[] = {
    "{\"a\": {\"b\": \"x\", \"c\": [1, -0.5e+3, true, false, null, {}]}, \"b\": 2}",
    "{\"a\": {\"b\": 1}, \"a\": {\"c\": 1}}",
    "{\"\\u0061\":{\"b\":\"\\u00e9\\n\\\"\\ud83d\\ude00 é\"}}",
    " [{\"a\": 1}, \"\\u0000\", 99999999999999999999, 1e308]\r\n",
    "{\"a\\u0000\": 1}",
    "{\"a\": \"\\ud800\"}",
    "{\"a\": 1e999}",
    "{\"a\": NaN}",
    "{\"a\": 01}",
    "{\"a\": \"\xff\"}",
    "{\"a\": \"\\",
    "",
};

static void every_small_edit_of_a_sample_reads_as_in_jansson(G_GNUC_UNUSED void **state)
{
    static const char bytes[] = "{}[]\",:\\ \t\x01\x7f\xc3uae0-+.1";
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        assert_agrees_with_jansson(samples[i], strlen(samples[i]));
        for (size_t at = 0; samples[i][at]; at++) {
            for (size_t nth = 0; nth < sizeof bytes; nth++) {
                g_autoptr(GString) text = g_string_insert_c(g_string_new(samples[i]), (gssize)at, bytes[nth]);
                assert_agrees_with_jansson(text->str, text->len);
                g_string_erase(text, (gssize)at + 1, 1);
                assert_agrees_with_jansson(text->str, text->len);
                g_string_truncate(text, at);
                assert_agrees_with_jansson(text->str, text->len);
            }
        }
    }
}

static void depth_and_size_meet_the_limits_of_jansson(G_GNUC_UNUSED void **state)
{
    for (size_t depth = JSON_PARSER_MAX_DEPTH - 2; depth < JSON_PARSER_MAX_DEPTH + 2; depth++) {
        g_autofree char *opening = g_strnfill(depth, '['), *closing = g_strnfill(depth, ']');
        g_autofree char *empty = g_strconcat(opening, closing, NULL),
                        *full = g_strconcat(opening, "1", closing, NULL);
        assert_agrees_with_jansson(empty, strlen(empty));
        assert_agrees_with_jansson(full, strlen(full));
    }
    for (size_t digits = 307; digits < 311; digits++) {
        g_autofree char *number = g_strnfill(digits, '9');
        assert_agrees_with_jansson(number, digits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_edit_of_a_sample_reads_as_in_jansson),
        cmocka_unit_test(depth_and_size_meet_the_limits_of_jansson),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
