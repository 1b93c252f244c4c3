#include "base/template.h"

#include "base/literal.h"

#include <string.h>

typedef struct {
    TemplateLookup *lookup;
    void *data;
    GError **error;
} Names;

char *template_take_name(const char **at)
{
    if (**at != '$')
        return NULL;
    bool braced = (*at)[1] == '{';
    const char *start = *at + 1 + braced;
    size_t length = strspn(start, G_CSET_a_2_z G_CSET_DIGITS "_");
    if (!g_ascii_islower(*start) || (braced && start[length] != '}'))
        return NULL;
    *at = start + length + braced;
    return g_strndup(start, length);
}

static const json_t *value_of(const char *name, const Names *names)
{
    const json_t *value = names->lookup(name, names->data);
    if (!value)
        fail_trouble(names->error, "$%s has no value", name);
    return value;
}

static GString *expand_text(const char *text, size_t length, const Names *names)
{
    g_autoptr(GString) result = g_string_sized_new(length);
    for (const char *at = text; at < text + length;) {
        const char *sign = memchr(at, '$', (size_t)(text + length - at)) ?: text + length;
        if (sign > at) {
            g_string_append_len(result, at, sign - at);
            at = sign;
            continue;
        }
        g_autofree char *name = template_take_name(&at);
        if (!name) {
            g_string_append_c(result, *at);
            at += g_str_has_prefix(at, "$$") ? 2 : 1;
            continue;
        }
        const json_t *value = value_of(name, names);
        if (!value)
            return NULL;
        g_autofree char *line = json_is_string(value) ? NULL : json_line(value);
        g_string_append(result, line ?: json_string_value(value));
    }
    return g_steal_pointer(&result);
}

static json_t *expand_string(const json_t *string, const Names *names)
{
    const char *at = json_string_value(string);
    g_autofree char *name = template_take_name(&at);
    if (name && !*at)
        return json_deep_copy(value_of(name, names));
    g_autoptr(GString) text = expand_text(json_string_value(string), json_string_length(string), names);
    return text ? json_stringn(text->str, text->len) : NULL;
}

static bool holds_sign(json_t *value)
{
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (value, index, member)
        if (holds_sign(member))
            return true;
    json_object_foreach (value, key, member)
        if (strchr(key, '$') || holds_sign(member))
            return true;
    return json_is_string(value) && memchr(json_string_value(value), '$', json_string_length(value));
}

static json_t *expand(json_t *value, const Names *names)
{
    if (!holds_sign(value))
        return json_incref(value);
    if (json_is_string(value))
        return expand_string(value, names);

    json_auto_t *result = json_is_array(value) ? json_array() : json_object();
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (value, index, member)
        if (json_array_append_new(result, expand(member, names)) != 0)
            return NULL;
    json_object_foreach (value, key, member) {
        g_autoptr(GString) new_key = expand_text(key, strlen(key), names);
        if (!new_key || json_object_set_new(result, new_key->str, expand(member, names)) != 0)
            return NULL;
    }
    return g_steal_pointer(&result);
}

char *template_text(const char *text, TemplateLookup *lookup, void *data, GError **error)
{
    GString *result = expand_text(text, strlen(text), &(Names){lookup, data, error});
    return result ? g_string_free(result, false) : NULL;
}

json_t *template_json(const char *text, TemplateLookup *lookup, void *data, GError **error)
{
    json_error_t problem;
    g_autofree char *quoted = literal_quote_names(text);
    json_auto_t *parsed =
        json_loads(quoted, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &problem);
    if (!parsed)
        fail_trouble(error, "%s, in: %s", problem.text, text);
    return parsed ? expand(parsed, &(Names){lookup, data, error}) : NULL;
}
