#include "matrix/fields.h"

void fields_copy(json_t *to, const json_t *from, const char *const *names)
{
    for (; *names; names++) {
        json_t *value = json_object_get(from, *names);
        if (value && !json_is_null(value))
            json_object_set(to, *names, value);
    }
}

bool fields_equal(const json_t *a, const json_t *b, const char *const *names)
{
    for (; *names; names++)
        if (!json_same(json_object_get(a, *names), json_object_get(b, *names)))
            return false;
    return true;
}

json_t *item_like(const json_t *array, const json_t *like, const char *const *names)
{
    EACH_ITEM (item, array)
        if (fields_equal(item, like, names))
            return item;
    return NULL;
}

bool has_text(const json_t *array, const char *text)
{
    EACH_ITEM (item, array)
        if (g_strcmp0(json_string_value(item), text) == 0)
            return true;
    return false;
}

json_t *list_at(json_t *object, const char *key)
{
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

const char **texts_of(const json_t *array)
{
    const char **texts = g_new0(const char *, json_array_size(array) + 1);
    EACH_ITEM (item, array)
        texts[item_index] = json_string_value(item) ?: "";
    return texts;
}

static int compare_items(const void *a, const void *b, void *names)
{
    int order = 0;
    for (const char *const *name = names; *name && !order; name++)
        order = strverscmp(field(*(json_t *const *)a, *name), field(*(json_t *const *)b, *name));
    return order;
}

void items_sort(json_t *array, const char *const *names)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    EACH_ITEM (item, array)
        g_ptr_array_add(items, json_incref(item));
    g_ptr_array_sort_with_data(items, compare_items, (void *)names);
    for (guint i = 0; i < items->len; i++)
        json_array_set_new(array, i, items->pdata[i]);
}

static bool check_value(const json_t *value, const Shape *shape, GString *where, GError **error);

static bool is_member(const Shape *members, const char *name)
{
    while (members->name && strcmp(members->name, name) != 0)
        members++;
    return members->name != NULL;
}

static bool check_members(const json_t *object, const Shape *shape, GString *where, GError **error)
{
    if (!json_is_object(object))
        return fail_input(error, "an object is expected here");
    size_t length = where->len;
    EACH_MEMBER (name, value, object) {
        if (shape->closed && !is_member(shape->members, name)) {
            g_string_append_printf(where, "%s.", name);
            return fail_input(error, "there is no field \"%s\"", name);
        }
    }
    for (const Shape *member = shape->members; member->name; member++) {
        g_string_append_printf(where, "%s.", member->name);
        if (!check_value(json_object_get(object, member->name), member, where, error))
            return false;
        g_string_truncate(where, length);
    }
    return true;
}

static bool check_text(const char *text, const Shape *shape, GError **error)
{
    if (shape->choices && !g_strv_contains(shape->choices, text)) {
        g_autofree char *choices = g_strjoinv(", ", (char **)shape->choices);
        return fail_input(error, "\"%s\" is \"%s\", and must be one of %s", shape->name, text, choices);
    }
    if (shape->check && !shape->check(text, error)) {
        g_prefix_error(error, "\"%s\": ", shape->name);
        return false;
    }
    return true;
}

static bool check_value(const json_t *value, const Shape *shape, GString *where, GError **error)
{
    static const char *const types[JSON_NULL + 1] = {[JSON_OBJECT] = "an object",
                                                     [JSON_ARRAY] = "a list",
                                                     [JSON_STRING] = "text in quotes",
                                                     [JSON_INTEGER] = "a whole number",
                                                     [JSON_TRUE] = "true or false"};
    if (!value || json_is_null(value))
        return shape->optional || fail_input(error, "\"%s\" is missing", shape->name);
    if ((json_is_boolean(value) ? JSON_TRUE : json_typeof(value)) != shape->type)
        return fail_input(error, "\"%s\" must be %s", shape->name, types[shape->type]);
    if (json_is_string(value))
        return check_text(json_string_value(value), shape, error);
    if (!shape->members)
        return true;
    if (json_is_object(value))
        return check_members(value, shape, where, error);
    size_t length = where->len;
    EACH_ITEM (item, value) {
        g_string_append_printf(where, "%zu.", item_index);
        if (!check_members(item, shape, where, error))
            return false;
        g_string_truncate(where, length);
    }
    return true;
}

bool shape_check(const json_t *value, const Shape *shape, GString *where, GError **error)
{
    g_autoptr(GString) unwanted = g_string_new(NULL);
    return check_members(value, shape, where ?: unwanted, error);
}

json_t *shape_read(const char *text, const char *path, const Shape *shape, GError **error)
{
    json_auto_t *document = json_read_text(text, path, error);
    if (!document)
        return NULL;
    g_autoptr(GString) where = g_string_new(NULL);
    int format = field_int(document, "format");
    if (format > 1)
        fail_input(error, "format %d is newer than this ovos-conform, which reads format 1", format);
    else if (format != 1)
        fail_input(error, "not %s: it lacks \"format\": 1", shape->name);
    else if (shape_check(document, shape, where, error))
        return json_incref(document);
    g_prefix_error(error, "%s:%d: ", path, line_of(text, where->len ? where->str : "format"));
    return NULL;
}

/* jansson keeps no positions, but it says how far one value reaches. */
static json_t *take_value(const char **at)
{
    json_error_t reach;
    json_t *value = json_loads(*at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &reach);
    *at += value ? reach.position : 0;
    *at += strspn(*at, " \t\r\n:,");
    return value;
}

static const char *step_into(const char *at, const char *step)
{
    bool keyed = *at == '{';
    if (!keyed && *at != '[')
        return NULL;
    at += 1 + strspn(at + 1, " \t\r\n");
    for (size_t index = 0; *at != '}' && *at != ']'; index++) {
        json_auto_t *key = keyed ? take_value(&at) : json_sprintf("%zu", index);
        if (g_strcmp0(json_string_value(key), step) == 0)
            return at;
        json_auto_t *skipped = take_value(&at);
        if (!skipped)
            break;
    }
    return NULL;
}

int line_of(const char *text, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    const char *at = text + strspn(text, " \t\r\n"), *inner;
    for (char **step = steps; *step && (inner = step_into(at, *step)); step++)
        at = inner;
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}
