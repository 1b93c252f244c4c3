/* The literals of a suite, and the values that they give. */
#include "judge/case.h"

#include "base/sources.h"

#include <string.h>

/* A literal may be far from the step that uses it, in a table or a macro. */
G_GNUC_NORETURN static void fail_in_literal(Case *t, const char *used, GError *error)
{
    const char *place = case_own(t, sources_place_of(used ?: "", t->file, t->line), g_free);
    if (place)
        g_prefix_error(&error, "%s: ", place);
    case_fail_with(t, error);
}

const char *text(Case *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *result = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return case_own(t, result, g_free);
}

const char *expand(Case *t, const char *template)
{
    GError *error = NULL;
    char *result = template_text(template, case_look_up, t, &error);
    if (!result)
        fail_in_literal(t, template, error);
    return case_own(t, result, g_free);
}

json_t *parse(Case *t, const char *template)
{
    GError *error = NULL;
    json_t *result = template_json(template ?: "{}", case_look_up, t, &error);
    if (!result)
        fail_in_literal(t, template, error);
    return case_own_json(t, result);
}

const json_t *parse_pattern(Case *t, const char *pattern)
{
    GError *error = NULL;
    const json_t *parsed = parse(t, pattern);
    if (!pattern_validate(parsed, &error))
        fail_in_literal(t, pattern, error);
    return parsed;
}

json_t *copy(Case *t, const json_t *value)
{
    return case_own_json(t, json_deep_copy(value) ?: json_object());
}

const char *dump(Case *t, const json_t *value)
{
    return as_template(t, case_own(t, json_exact_line(value), g_free) ?: "\"@absent\"");
}

const json_t *text_value(Case *t, const char *text)
{
    return case_own_json(t, json_text(text));
}

const char *as_template(Case *t, const char *text)
{
    GString *template = g_string_new(text);
    g_string_replace(template, "$", "$$", 0);
    return case_own(t, g_string_free(template, false), g_free);
}

const char *merged(Case *t, const char *base, const char *changes)
{
    json_t *result = parse(t, base);
    json_merge(result, parse(t, changes));
    return dump(t, result);
}

bool matches(Case *t, const json_t *value, const char *pattern)
{
    const json_t *parsed = parse_pattern(t, pattern);
    note_names_sought(t, dump(t, parsed));
    return pattern_matches(parsed, value);
}

const char *nested(Case *t, const char *path, const char *literal)
{
    json_t *value = parse(t, literal);
    /* Split first, since an id may hold dots. */
    char **steps = case_own(t, g_strsplit(path, ".", -1), (GDestroyNotify)g_strfreev);
    for (guint i = g_strv_length(steps); i-- > 0;)
        value = case_own_json(t, json_pack("{s:O}", expand(t, steps[i]), value));
    return dump(t, value);
}

const char *fill_literal(Case *t, const char *literal, size_t count, const Filling *fillings)
{
    GError *error = NULL;
    char *result = literal_fill(literal, fillings, count, &error);
    if (!result)
        fail_in_literal(t, literal, error);
    return case_own(t, result, g_free);
}

const char *python_order(Case *t, const char *source, bool ends_call, const char **shown)
{
    GError *error = NULL;
    json_t *order = case_own_json(t, literal_python(source, case_look_up, t, (char **)shown, &error));
    if (!order)
        fail_in_literal(t, source, error);
    if (shown)
        case_own(t, (char *)*shown, g_free);
    if (ends_call)
        json_object_set_new(order, "return", json_true());
    return case_own(t, json_exact_line(order), g_free);
}

Filling filling_of_text(Case *t, const char *value)
{
    /* Sent as it is, a forgotten template would make an absence hold. */
    if (value &&
        g_regex_match_simple("\\$\\{?(word|plain|skill|session|peer|id|nonce)", value, G_REGEX_RAW, 0))
        cannot_judge(t, "\"%s\" would be taken as it is; pass it through `expand`, or as JSON", value);
    return (Filling){.value = value ? case_own_json(t, json_text(value)) : NULL};
}

Filling filling_of_json(G_GNUC_UNUSED Case *t, const json_t *value)
{
    return (Filling){.value = value};
}

Filling filling_of_truth(G_GNUC_UNUSED Case *t, bool value)
{
    return (Filling){.value = json_boolean(value)};
}

Filling filling_of_integer(Case *t, json_int_t value)
{
    return (Filling){.value = case_own_json(t, json_integer(value))};
}

Filling filling_of_real(Case *t, double value)
{
    return (Filling){.value = case_own_json(t, json_real(value))};
}

Filling filling_as_it_is(G_GNUC_UNUSED Case *t, Filling filling)
{
    return filling;
}
