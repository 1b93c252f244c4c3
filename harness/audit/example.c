#include "audit/example.h"

#include "base/pattern.h"

#include <string.h>

#define MADE_UP "altered"

static json_t *map_parts(const json_t *value, json_t *(*change)(const json_t *))
{
    json_t *result = json_is_array(value) ? json_array() : json_object(), *part;
    const char *key;
    size_t index;
    json_array_foreach (value, index, part)
        json_array_append_new(result, change(part));
    json_object_foreach ((json_t *)value, key, part)
        json_object_set_new(result, key, change(part));
    return result;
}

/* A copy in which every object has further members, under a plain key and an odd one, and every array a
 * further item. */
static json_t *json_grown(const json_t *value)
{
    if (!json_is_array(value) && !json_is_object(value))
        return json_deep_copy(value);
    json_t *grown = map_parts(value, json_grown);
    if (json_is_array(grown))
        json_array_append_new(grown, json_deep_copy(json_array_get(value, 0)) ?: json_string(MADE_UP));
    else
        json_object_update_new(grown,
                               json_pack("{s:s, s:s}", MADE_UP, MADE_UP, "__" MADE_UP ":too", MADE_UP));
    return grown;
}

/* A copy of the same shape in which every string, number, truth value and null is another. */
static json_t *json_garbled(const json_t *value)
{
    if (json_array_size(value) || json_object_size(value))
        return map_parts(value, json_garbled);
    if (json_is_array(value) || json_is_object(value))
        return json_grown(value);
    if (json_is_integer(value))
        return json_integer(json_integer_value(value) % G_MAXUINT32 * 2 + 7);
    if (json_is_real(value))
        return json_real(json_real_value(value) * 2 + 7) ?: json_real(7);
    return json_is_boolean(value) ? json_boolean(json_is_false(value)) : json_string(MADE_UP);
}

static json_t *edited_from(const json_t *value, const json_t *edit, size_t depth)
{
    const json_t *step = json_array_get(json_object_get(edit, "path"), depth);
    if (!step)
        return json_deep_copy(json_object_get(edit, "value"));
    if (json_is_integer(step)) {
        size_t index = (size_t)json_integer_value(step);
        json_t *array = json_is_array(value) ? json_copy((json_t *)value) : json_array();
        json_t *item = edited_from(json_array_get(array, index), edit, depth + 1);
        json_array_remove(array, index);
        if (item)
            json_array_insert_new(array, MIN(index, json_array_size(array)), item);
        return array;
    }
    const char *key = json_string_value(step);
    json_t *object = json_is_object(value) ? json_copy((json_t *)value) : json_object();
    json_t *member = edited_from(json_object_get(object, key), edit, depth + 1);
    if (member)
        json_object_set_new(object, key, member);
    else
        json_object_del(object, key);
    return object;
}

json_t *json_edited(const json_t *value, const json_t *edit)
{
    json_auto_t *sharing = edited_from(value, edit, 0);
    return json_deep_copy(sharing);
}

static json_t *example_of_kind(const char *kind)
{
    json_auto_t *examples =
        json_pack("{s:s, s:s, s:s, s:i, s:i, s:b, s:[], s:{}}", "@any", MADE_UP, "@string", MADE_UP, "@text",
                  MADE_UP, "@number", 1, "@integer", 1, "@boolean", true, "@array", "@object");
    return json_incref(json_object_get(examples, kind));
}

static json_t *example_item(const json_t *pattern)
{
    return pattern_example(pattern, NULL) ?: json_null();
}

static json_t *example_that_has(const json_t *pattern, const json_t *base)
{
    json_t *container = json_is_array(base) || json_is_object(base) ? json_deep_copy(base) : json_array();
    if (json_is_array(container))
        json_array_append_new(container, example_item(pattern));
    else
        json_object_set_new(container, MADE_UP, example_item(pattern));
    return container;
}

static json_t *example_of_all(const json_t *patterns, const json_t *base)
{
    json_t *example = json_deep_copy(base);
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        json_auto_t *so_far = example;
        example = pattern_example(json_array_get(patterns, i), so_far);
    }
    return example;
}

static json_t *example_that_is_not(const json_t *pattern, const json_t *base)
{
    json_auto_t *fitting = pattern_example(pattern, base), *edits = pattern_contradictions(pattern, fitting);
    return json_array_size(edits) ? json_edited(fitting, json_array_get(edits, 0)) : NULL;
}

static json_t *example_of_length(const json_t *pattern, const json_t *base)
{
    json_auto_t *length = pattern_example(pattern, NULL);
    json_t *array = json_array();
    while ((double)json_array_size(array) < json_number_value(length))
        json_array_append_new(array, json_deep_copy(json_array_get(base, json_array_size(array)))
                                         ?: json_string(MADE_UP));
    return array;
}

/* Text is added to the base, so that several patterns of one "@all" are all met. */
static json_t *example_of_text(const char *name, const char *operand, const json_t *base)
{
    g_autofree char *text = g_str_equal(name, "@regex") ? regex_example(operand) : g_strdup(operand);
    bool anchored = g_str_equal(name, "@regex") && strchr(operand, '^');
    return json_is_string(base) && !anchored ? json_sprintf("%s %s", json_string_value(base), text)
                                             : json_text(text);
}

static json_t *example_of_operator(const char *name, const json_t *operand, const json_t *base)
{
    if (g_str_equal(name, "@exact"))
        return json_deep_copy(operand);
    if (g_str_equal(name, "@either") || g_str_equal(name, "@between"))
        return pattern_example(json_array_get(operand, 0), base);
    if (g_str_equal(name, "@all"))
        return example_of_all(operand, base);
    if (g_str_equal(name, "@not"))
        return example_that_is_not(operand, base);
    if (g_str_equal(name, "@has"))
        return example_that_has(operand, base);
    if (g_str_equal(name, "@each") || g_str_equal(name, "@first"))
        return example_that_has(operand, NULL);
    if (g_str_equal(name, "@unordered"))
        return map_parts(operand, example_item);
    if (g_str_equal(name, "@length"))
        return example_of_length(operand, base);
    return example_of_text(name, json_string_value(operand), base);
}

static const char *operator_name(const json_t *pattern)
{
    const char *key = json_object_iter_key(json_object_iter((json_t *)pattern));
    return key && key[0] == '@' ? key : NULL;
}

json_t *pattern_example(const json_t *pattern, const json_t *base)
{
    const char *name = operator_name(pattern), *key;
    if (!pattern || pattern_matches(pattern, base))
        return json_deep_copy(base);
    if (name)
        return example_of_operator(name, json_object_get(pattern, name), base);
    if (json_is_string(pattern) && json_string_value(pattern)[0] == '@')
        return example_of_kind(json_string_value(pattern));
    if (!json_is_object(pattern))
        return json_is_array(pattern) ? map_parts(pattern, example_item) : json_deep_copy(pattern);
    json_t *example = json_is_object(base) ? json_deep_copy(base) : json_object(), *member;
    json_object_foreach ((json_t *)pattern, key, member)
        if (json_object_set_new(example, key, pattern_example(member, json_object_get(base, key))) != 0)
            json_object_del(example, key);
    return example;
}

/* Takes the references to `step` and to `inner`. */
static void add_edits_below(json_t *edits, json_t *step, json_t *inner)
{
    for (size_t i = 0; i < json_array_size(inner); i++)
        json_array_insert(json_at(json_array_get(inner, i), "path"), 0, step);
    json_array_extend(edits, inner);
    json_decref(inner);
    json_decref(step);
}

/* The first of a few other values that the pattern refuses. */
static void add_replacement(json_t *edits, const json_t *pattern, const json_t *value)
{
    const json_t *forbidden = json_object_get(pattern, "@not");
    json_t *others[] = {forbidden ? pattern_example(forbidden, value) : json_grown(value),
                        json_garbled(value),
                        json_string(MADE_UP ": !"),
                        json_array(),
                        json_integer(-1),
                        NULL};
    for (size_t i = 0, before = json_array_size(edits); i < G_N_ELEMENTS(others); i++) {
        if (json_array_size(edits) == before && !pattern_matches(pattern, others[i]))
            json_array_append_new(edits, json_pack("{s:[], s:O*}", "path", "value", others[i]));
        json_decref(others[i]);
    }
}

/* Of the first member or item that the pattern takes. */
static void add_edits_of_one_part(json_t *edits, const json_t *pattern, const json_t *value)
{
    const char *key;
    json_t *part;
    size_t index;
    json_object_foreach ((json_t *)value, key, part)
        if (!json_array_size(edits) && pattern_matches(pattern, part))
            add_edits_below(edits, json_string(key), pattern_contradictions(pattern, part));
    json_array_foreach (value, index, part)
        if (!json_array_size(edits) && pattern_matches(pattern, part))
            add_edits_below(edits, json_integer((json_int_t)index), pattern_contradictions(pattern, part));
}

/* A further item leaves those alone that a control may rest on. */
static void add_odd_item(json_t *edits, const json_t *pattern, const json_t *array)
{
    json_t *odd = example_that_is_not(pattern, json_array_get(array, 0));
    json_array_append_new(
        edits, json_pack("{s:[I], s:o*}", "path", (json_int_t)json_array_size(array), "value", odd));
}

static void add_edits_of_parts(json_t *edits, const json_t *pattern, const json_t *value)
{
    const json_t *of_each = json_object_get(pattern, "@each");
    const json_t *of_one = of_each ?: json_object_get(pattern, "@first") ?: json_object_get(pattern, "@has");
    if (of_each && json_is_array(value))
        add_odd_item(edits, of_each, value);
    else if (of_one)
        add_edits_of_one_part(edits, of_one, value);
    const char *key;
    json_t *part;
    size_t index;
    json_array_foreach (json_object_get(pattern, "@all"), index, part) {
        json_auto_t *more = pattern_contradictions(part, value);
        json_array_extend(edits, more);
    }
    json_array_foreach (pattern, index, part)
        add_edits_below(edits, json_integer((json_int_t)index),
                        pattern_contradictions(part, json_array_get(value, index)));
    if (!operator_name(pattern))
        json_object_foreach ((json_t *)pattern, key, part)
            add_edits_below(edits, json_string(key),
                            pattern_contradictions(part, json_object_get(value, key)));
}

json_t *pattern_contradictions(const json_t *pattern, const json_t *value)
{
    json_t *edits = json_array();
    add_edits_of_parts(edits, pattern, value);
    for (size_t i = json_array_size(edits); i-- > 0;) {
        json_auto_t *edited = json_edited(value, json_array_get(edits, i));
        if (pattern_matches(pattern, edited))
            json_array_remove(edits, i);
    }
    if (!json_array_size(edits))
        add_replacement(edits, pattern, value);
    return edits;
}
