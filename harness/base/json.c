#include "base/json.h"

#include "base/files.h"

#include <string.h>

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

bool json_write_file(const char *path, const json_t *value, GError **error)
{
    g_autofree char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    if (!text)
        return fail_trouble(error, "%s: the value cannot be written as JSON", path);
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    return file_write_text(path, ended, error);
}

char *json_compact(const json_t *value)
{
    return json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
}

char *json_line(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(16)) : g_strdup("missing");
}

char *json_exact_line(const json_t *value)
{
    return json_dumps(value, JSON_ENCODE_ANY);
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
