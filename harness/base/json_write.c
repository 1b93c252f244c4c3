/* The half of base/json that gives text. */
#include "base/json.h"

#include "base/files.h"

#include <string.h>

/* Opens the string that holds a frozen value. It is not UTF-8, so no input can forge it. */
#define FROZEN "\xFF"

/* jansson writes what needs thought: reals, and strings beyond ASCII. The rest takes it four times as long.
 */
typedef struct {
    const char *comma, *colon;
    size_t flags;
} Style;

static const Style compact = {",", ":", JSON_REAL_PRECISION(15)},
                   indented = {",", ": ", JSON_REAL_PRECISION(15)},
                   shown = {", ", ": ", JSON_REAL_PRECISION(16)}, exact = {", ", ": ", 0};

static int put_bytes(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

static bool put_scalar(GString *out, const json_t *value, const Style *style)
{
    return json_dump_callback(value, put_bytes, out, JSON_ENCODE_ANY | style->flags) == 0;
}

static bool put_string(GString *out, const char *text, size_t size)
{
    size_t before = out->len;
    const char *written = text, *at = text;
    g_string_append_c(out, '"');
    for (; at < text + size && *at >= ' ' && *at <= '~'; at++) {
        if (*at == '"' || *at == '\\') {
            g_string_append_c(g_string_append_len(out, written, at - written), '\\');
            written = at;
        }
    }
    if (at == text + size)
        return g_string_append_c(g_string_append_len(out, written, at - written), '"');
    json_auto_t *string = json_stringn(text, size);
    return string && put_scalar(g_string_truncate(out, before), string, &compact);
}

/* `margin` is what starts a line at this depth: a newline and the indent, or nothing for one line. */
static bool put_value(GString *out, const json_t *value, const Style *style, const char *margin)
{
    const char *text = json_string_value(value);
    if (text)
        return *text == *FROZEN ? !!g_string_append(out, text + 1)
                                : put_string(out, text, json_string_length(value));
    if (!json_is_array(value) && !json_is_object(value))
        return put_scalar(out, value, style);

    size_t count = json_array_size(value) + json_object_size(value);
    g_autofree char *inner = *margin ? g_strconcat(margin, " ", NULL) : NULL;
    void *member = json_object_iter((json_t *)value);
    g_string_append_c(out, json_is_array(value) ? '[' : '{');
    for (size_t i = 0; i < count; i++, member = json_object_iter_next((json_t *)value, member)) {
        if (i)
            g_string_append(out, style->comma);
        if (inner)
            g_string_append(out, inner);
        if (member) {
            if (!put_string(out, json_object_iter_key(member), json_object_iter_key_len(member)))
                return false;
            g_string_append(out, style->colon);
        }
        if (!put_value(out, member ? json_object_iter_value(member) : json_array_get(value, i), style,
                       inner ?: ""))
            return false;
    }
    return g_string_append_c(g_string_append(out, count ? margin : ""), json_is_array(value) ? ']' : '}');
}

static char *on_one_line(const json_t *value, const Style *style)
{
    GString *text = g_string_sized_new(256);
    return g_string_free(text, !put_value(text, value, style, ""));
}

bool json_write_file(const char *path, const json_t *value, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!put_value(text, value, &indented, "\n"))
        return fail_trouble(error, "%s: the value cannot be written as JSON", path);
    return file_write_text(path, g_string_append_c(text, '\n')->str, error);
}

char *json_compact(const json_t *value)
{
    return on_one_line(value, &compact);
}

char *json_line(const json_t *value)
{
    return value ? on_one_line(value, &shown) : g_strdup("missing");
}

char *json_exact_line(const json_t *value)
{
    return on_one_line(value, &exact);
}

void json_append_text(GString *out, const char *bytes)
{
    g_autofree char *valid = g_utf8_validate(bytes, -1, NULL) ? NULL : g_utf8_make_valid(bytes, -1);
    put_string(out, valid ?: bytes, strlen(valid ?: bytes));
}

json_t *json_frozen(const char *text, size_t size)
{
    g_autoptr(GString) marked = g_string_append_len(g_string_new(FROZEN), text, (gssize)size);
    return json_stringn_nocheck(marked->str, marked->len);
}
