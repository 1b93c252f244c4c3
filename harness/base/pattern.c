#include "base/pattern.h"

#include <math.h>
#include <string.h>

#define LONGEST_SHOWN 400

static const char *const kinds[] = {"@absent",  "@any",     "@empty", "@string", "@text", "@number",
                                    "@integer", "@boolean", "@array", "@object", NULL};

static bool is_kind(const json_t *pattern)
{
    return json_is_string(pattern) && json_string_value(pattern)[0] == '@';
}

static size_t length_of(const json_t *value)
{
    return json_array_size(value) + json_object_size(value);
}

static bool is_container(const json_t *value)
{
    return json_is_array(value) || json_is_object(value);
}

static bool has_kind(const char *kind, const json_t *value)
{
    const bool answers[] = {
        !value,
        value != NULL,
        !value || json_is_null(value) ||
            ((is_container(value) || json_is_string(value)) &&
             length_of(value) + json_string_length(value) == 0),
        json_is_string(value),
        json_string_length(value) > 0,
        json_is_number(value),
        json_is_number(value) && json_number_value(value) == floor(json_number_value(value)),
        json_is_boolean(value),
        json_is_array(value),
        json_is_object(value),
    };
    for (size_t i = 0; kinds[i]; i++)
        if (strcmp(kinds[i], kind) == 0)
            return answers[i];
    return false;
}

/* The operator's name if the pattern is one, with its operand. */
static const char *operator_of(const json_t *pattern, const json_t **operand)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)pattern, key, member) {
        if (key[0] == '@') {
            *operand = member;
            return key;
        }
    }
    return NULL;
}

static size_t count_matching_items(const json_t *pattern, const json_t *container)
{
    size_t count = 0, index;
    const char *key;
    json_t *item;
    json_array_foreach (container, index, item)
        count += pattern_matches(pattern, item);
    json_object_foreach ((json_t *)container, key, item)
        count += pattern_matches(pattern, item);
    return count;
}

static size_t count_matching_patterns(const json_t *patterns, const json_t *value)
{
    size_t count = 0, index;
    json_t *pattern;
    json_array_foreach (patterns, index, pattern)
        count += pattern_matches(pattern, value);
    return count;
}

/* Gives each pattern from `next` on an item of its own, backing out of choices that lead nowhere. */
static bool pair_up(const json_t *patterns, size_t next, const json_t *items, bool *used)
{
    if (next == json_array_size(patterns))
        return true;
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (used[i] || !pattern_matches(json_array_get(patterns, next), json_array_get(items, i)))
            continue;
        used[i] = true;
        if (pair_up(patterns, next + 1, items, used))
            return true;
        used[i] = false;
    }
    return false;
}

static bool matches_unordered(const json_t *patterns, const json_t *value)
{
    g_autofree bool *used = g_new0(bool, json_array_size(value) + 1);
    return json_is_array(value) && length_of(value) == length_of(patterns) &&
           pair_up(patterns, 0, value, used);
}

static bool operator_holds(const char *name, const json_t *operand, const json_t *value)
{
    const char *text = json_string_value(value);
    if (g_str_equal(name, "@not"))
        return !pattern_matches(operand, value);
    if (g_str_equal(name, "@either"))
        return count_matching_patterns(operand, value) > 0;
    if (g_str_equal(name, "@has"))
        return count_matching_items(operand, value) > 0;
    if (g_str_equal(name, "@each"))
        return is_container(value) && count_matching_items(operand, value) == length_of(value);
    if (g_str_equal(name, "@unordered"))
        return matches_unordered(operand, value);
    if (g_str_equal(name, "@length")) {
        json_auto_t *length = json_integer((json_int_t)length_of(value));
        return is_container(value) && pattern_matches(operand, length);
    }
    if (g_str_equal(name, "@between"))
        return json_is_number(value) &&
               json_number_value(value) >= json_number_value(json_at(operand, "0")) &&
               json_number_value(value) <= json_number_value(json_at(operand, "1"));
    if (g_str_equal(name, "@contains"))
        return text && strstr(text, json_string_value(operand));
    return g_str_equal(name, "@regex") && text &&
           g_regex_match_simple(json_string_value(operand), text, 0, 0);
}

/* Nested values are only counted: their text is seldom the same from one run to the next. */
static char *describe(const json_t *value)
{
    if (json_object_size(value))
        return g_strdup("an object");
    for (size_t i = 0; i < json_array_size(value); i++)
        if (is_container(json_array_get(value, i)))
            return g_strdup_printf("a list of %zu", json_array_size(value));
    g_autofree char *line = json_line(value);
    if (strlen(line) > LONGEST_SHOWN)
        return g_strdup(json_is_array(value) ? "a long list" : "a long string");
    return g_steal_pointer(&line);
}

typedef struct {
    GString *path, *differences; /* both NULL when only the answer is wanted */
} Report;

static bool differ(const Report *report, const json_t *value)
{
    if (report->path) {
        g_autofree char *seen = describe(value);
        g_string_append_printf(report->differences, "%s%s%s%s", report->differences->len ? "; " : "",
                               report->path->str, report->path->len ? " is " : "", seen);
    }
    return false;
}

static bool compare(const json_t *pattern, const json_t *value, bool exact, const Report *report);

static bool compare_step(const char *step, const json_t *pattern, const json_t *value, bool exact,
                         const Report *report)
{
    if (!report->path)
        return compare(pattern, value, exact, report);
    size_t length = report->path->len;
    g_string_append_printf(report->path, "%s%s", length ? "." : "", step);
    bool same = compare(pattern, value, exact, report);
    g_string_truncate(report->path, length);
    return same;
}

static bool compare_members(const json_t *pattern, const json_t *value, bool exact, const Report *report)
{
    bool same = true;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)pattern, key, member)
        same &= compare_step(key, member, json_object_get(value, key), exact, report);
    json_object_foreach ((json_t *)value, key, member)
        if (exact && !json_object_get(pattern, key))
            same &= compare_step(key, NULL, member, exact, report);
    return same;
}

static bool compare_items(const json_t *pattern, const json_t *value, bool exact, const Report *report)
{
    if (!json_is_array(value) || length_of(value) != length_of(pattern))
        return differ(report, value);
    bool same = true;
    for (size_t i = 0; i < length_of(pattern); i++) {
        char step[24];
        g_snprintf(step, sizeof step, "%zu", i);
        same &= compare_step(step, json_array_get(pattern, i), json_array_get(value, i), exact, report);
    }
    return same;
}

static bool compare_operator(const char *name, const json_t *operand, const json_t *value,
                             const Report *report)
{
    if (g_str_equal(name, "@exact"))
        return compare(operand, value, true, report);
    if (g_str_equal(name, "@first"))
        return json_array_size(value) ? compare_step("0", operand, json_array_get(value, 0), false, report)
                                      : differ(report, value);
    if (!g_str_equal(name, "@all"))
        return operator_holds(name, operand, value) || differ(report, value);
    bool same = true;
    for (size_t i = 0; i < length_of(operand); i++)
        same &= compare(json_array_get(operand, i), value, false, report);
    return same;
}

/* With `exact`, the pattern is a plain value: operators mean nothing, and no further member is allowed. */
static bool compare(const json_t *pattern, const json_t *value, bool exact, const Report *report)
{
    const json_t *operand = NULL;
    const char *name = exact ? NULL : operator_of(pattern, &operand);
    if (name)
        return compare_operator(name, operand, value, report);
    if (!exact && is_kind(pattern))
        return has_kind(json_string_value(pattern), value) || differ(report, value);
    if (json_is_object(pattern) && json_is_object(value))
        return compare_members(pattern, value, exact, report);
    if (json_is_array(pattern))
        return compare_items(pattern, value, exact, report);
    return json_same(pattern, value) || differ(report, value);
}

bool pattern_matches(const json_t *pattern, const json_t *value)
{
    return compare(pattern, value, false, &(Report){0});
}

char *pattern_differences(const json_t *pattern, const json_t *value)
{
    g_autoptr(GString) path = g_string_new(NULL);
    GString *differences = g_string_new(NULL);
    return g_string_free(differences, compare(pattern, value, false, &(Report){path, differences}));
}

static bool validate_operator(const char *name, const json_t *operand, GError **error)
{
    if (g_str_equal(name, "@exact"))
        return true;
    if (g_strv_contains((const char *[]){"@not", "@has", "@each", "@first", "@length", NULL}, name))
        return pattern_validate(operand, error);
    if (g_strv_contains((const char *[]){"@either", "@all", "@unordered", NULL}, name) &&
        json_is_array(operand))
        return pattern_validate(operand, error);
    if (g_str_equal(name, "@between") && json_array_size(operand) == 2 &&
        json_is_number(json_at(operand, "0")) && json_is_number(json_at(operand, "1")))
        return true;
    if (g_str_equal(name, "@contains") && json_string_length(operand))
        return true;
    if (g_str_equal(name, "@regex") && json_is_string(operand)) {
        g_autoptr(GRegex) regex = g_regex_new(json_string_value(operand), 0, 0, error);
        return regex != NULL;
    }
    return fail_trouble(error, "%s is no pattern operator, or has a wrong operand", name);
}

bool pattern_validate(const json_t *pattern, GError **error)
{
    const json_t *operand = NULL;
    const char *name = operator_of(pattern, &operand);
    if (name && json_object_size(pattern) > 1)
        return fail_trouble(error, "%s must be the only member of its object", name);
    if (name)
        return validate_operator(name, operand, error);
    if (is_kind(pattern) && !g_strv_contains(kinds, json_string_value(pattern)))
        return fail_trouble(error, "%s is no kind of value", json_string_value(pattern));

    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (pattern, index, member)
        if (!pattern_validate(member, error))
            return false;
    json_object_foreach ((json_t *)pattern, key, member)
        if (!pattern_validate(member, error))
            return false;
    return true;
}
