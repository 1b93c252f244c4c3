/* The input serves as a template of text, of JSON and of Python, and as a value to fill one with. */
#include "base/literal.h"
#include "tests/fuzz/input.h"

static const json_t *look_up(const char *name, void *value)
{
    return g_str_equal(name, "unknown") ? NULL : value;
}

static void check_as_value(const char *text, json_t *value)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "$", "$$", 0);
    g_autofree char *plain = template_text(escaped->str, look_up, NULL, NULL);
    g_assert_cmpstr(plain, ==, text);

    g_autofree char *filled =
        literal_fill("[$1, \"<$1>\", $name, \"$name$1\"]", &(Filling){.value = value}, 1, NULL);
    json_auto_t *read = template_json(filled, look_up, value, NULL);
    json_auto_t *wanted = json_pack("[s, s++, s, s+]", text, "<", text, ">", text, text, text);
    g_assert_true(json_equal(read, wanted));
}

static void check_as_template(const char *text, json_t *value)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *json = template_json(text, look_up, value, &error);
    g_assert_true(!json != !error);
    json_auto_t *plain = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    if (!strchr(text, '$') && !strstr(text, "\\u0024"))
        g_assert_true(plain ? json_equal(json, plain) : !json);

    g_free(template_text(text, look_up, value, NULL));
    g_free(literal_fill(text, &(Filling){.value = value}, 1, NULL));
    /* No value is ever part of the code. */
    json_auto_t *order = literal_python(text, look_up, value, NULL, NULL),
                *other = literal_python(text, look_up, json_null(), NULL, NULL);
    if (order && other)
        g_assert_cmpstr(json_text_at(order, "python"), ==, json_text_at(other, "python"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = input_text(data, size);
    json_auto_t *value = text ? json_string(text) : NULL;
    if (value) {
        check_as_value(text, value);
        check_as_template(text, value);
    }
    return 0;
}
