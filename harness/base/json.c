#include "base/json.h"

#include "base/files.h"

#include <string.h>

/* Opens the string that holds a frozen value. It is not UTF-8, so no input can forge it. */
#define FROZEN "\xFF"

json_t *json_read_text(const char *text, const char *name, GError **error)
{
    json_error_t problem;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (!value)
        fail_input(error, "%s:%d: not valid JSON: %s", name, problem.line, problem.text);
    return value;
}

json_t *json_read_file(const char *path, size_t max_bytes, GError **error)
{
    g_autofree char *text = file_read_text(path, max_bytes, error);
    return text ? json_read_text(text, path, error) : NULL;
}

static int put_bytes(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

static bool put_whole(GString *out, const json_t *value)
{
    return json_dump_callback(value, put_bytes, out,
                              JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0;
}

json_t *json_frozen(const char *text, size_t size)
{
    g_autoptr(GString) marked = g_string_append_len(g_string_new(FROZEN), text, (gssize)size);
    return json_stringn_nocheck(marked->str, marked->len);
}

/* `margin` is what starts a line at this depth: a newline and the indent, or nothing for one line. */
static bool put_value(GString *out, const json_t *value, const char *margin)
{
    const char *text = json_string_value(value);
    if (text && *text == *FROZEN)
        return g_string_append(out, text + 1);
    size_t count = json_array_size(value) + json_object_size(value);
    if (!count)
        return put_whole(out, value);

    g_autofree char *inner = g_strconcat(margin, *margin ? " " : "", NULL);
    void *member = json_object_iter((json_t *)value);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next((json_t *)value, member)) {
        g_string_append(g_string_append_c(out, i ? ',' : member ? '{' : '['), inner);
        if (member) {
            json_auto_t *key = json_stringn(json_object_iter_key(member), json_object_iter_key_len(member));
            if (!put_whole(out, key))
                return false;
            g_string_append(out, *margin ? ": " : ":");
        }
        if (!put_value(out, member ? json_object_iter_value(member) : json_array_get(value, i), inner))
            return false;
    }
    return g_string_append_c(g_string_append(out, margin), json_is_array(value) ? ']' : '}');
}

bool json_write_file(const char *path, const json_t *value, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!put_value(text, value, "\n"))
        return fail_trouble(error, "%s: the value cannot be written as JSON", path);
    return file_write_text(path, g_string_append_c(text, '\n')->str, error);
}

char *json_compact(const json_t *value)
{
    GString *text = g_string_new(NULL);
    return g_string_free(text, !put_value(text, value, ""));
}

void json_append_text(GString *out, const char *bytes)
{
    const char *end = bytes;
    while (g_ascii_isprint(*end) && *end != '"' && *end != '\\')
        end++;
    json_auto_t *text = *end ? json_text(bytes) : NULL;
    if (text)
        put_whole(out, text);
    else
        g_string_append_c(g_string_append_len(g_string_append_c(out, '"'), bytes, end - bytes), '"');
}

char *json_line(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(16)) : g_strdup("missing");
}

json_t *json_at(const json_t *value, const char *path)
{
    while (value && *path) {
        size_t length = strcspn(path, ".");
        if (json_is_array(value))
            value = g_ascii_isdigit(*path) ? json_array_get(value, strtoul(path, NULL, 10)) : NULL;
        else
            value = json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return (json_t *)value;
}

const char *json_text_at(const json_t *value, const char *path)
{
    return json_string_value(json_at(value, path));
}

json_t *json_text(const char *bytes)
{
    if (!bytes)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string_nocheck(valid);
}

bool json_same(const json_t *a, const json_t *b)
{
    if (!a || !b)
        return a == b;
    if (json_is_number(a) && json_is_number(b) && json_typeof(a) != json_typeof(b))
        return json_number_value(a) == json_number_value(b);
    if (json_is_array(a) && json_is_array(b)) {
        for (size_t i = 0; i < json_array_size(a); i++)
            if (!json_same(json_array_get(a, i), json_array_get(b, i)))
                return false;
        return json_array_size(a) == json_array_size(b);
    }
    if (json_is_object(a) && json_is_object(b)) {
        const char *key;
        json_t *member;
        json_object_foreach ((json_t *)a, key, member)
            if (!json_same(member, json_object_get(b, key)))
                return false;
        return json_object_size(a) == json_object_size(b);
    }
    return json_equal(a, b);
}

void json_merge(json_t *target, const json_t *changes)
{
    json_auto_t *copy = json_deep_copy(changes);
    json_object_update_recursive(target, copy);
}
