#include "base/literal.h"

#include <string.h>

const char *literal_skip_string(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

static const char *skip_name(const char *at)
{
    g_free(template_take_name(&at));
    return at;
}

/* A string, a name, `$$`, `$1`, or one character. */
static const char *skip_token(const char *at)
{
    if (*at == '"' || *at == '\'')
        return literal_skip_string(at);
    if (at[0] == '$' && (at[1] == '$' || g_ascii_isdigit(at[1])))
        return at + 2;
    return MAX(skip_name(at), at + 1);
}

char *literal_quote_names(const char *json)
{
    GString *quoted = g_string_new(NULL);
    for (const char *at = json, *end; *at; at = end) {
        end = skip_token(at);
        const char *quote = *at == '$' ? "\"" : "";
        g_string_append_len(g_string_append(quoted, quote), at, end - at);
        g_string_append(quoted, quote);
    }
    return g_string_free(quoted, false);
}

typedef struct {
    const Filling *fillings;
    size_t count;
    unsigned used; /* a bit for each */
    GString *out;
} Fill;

static bool is_place(const char *at)
{
    return at[0] == '$' && at[1] >= '1' && at[1] <= '9';
}

static void fill_place(Fill *fill, const char *place, bool as_text)
{
    size_t index = (size_t)(place[1] - '1');
    fill->used |= 1U << index;
    if (index >= fill->count)
        return;
    const Filling *filling = &fill->fillings[index];
    if (filling->python) {
        g_string_append_printf(fill->out, "(%s)", filling->python);
        return;
    }
    g_autofree char *line = json_exact_line(filling->value ?: json_null());
    if (as_text && !json_is_string(filling->value)) {
        json_auto_t *string = json_string(line);
        g_free(line);
        line = json_exact_line(string);
    }
    g_autoptr(GString) written = g_string_new_len(line + as_text, (gssize)strlen(line) - 2L * as_text);
    g_string_replace(written, "$", "$$", 0);
    g_string_append(fill->out, written->str);
}

static void fill_string(Fill *fill, const char *at, const char *end)
{
    while (at < end) {
        const char *next = *at == '$' ? skip_token(at) : at + 1;
        if (is_place(at))
            fill_place(fill, at, true);
        else if (*at == '$' && g_ascii_islower(at[1]) && is_place(next)) /* the text must not lengthen it */
            g_string_append_printf(fill->out, "${%.*s}", (int)(next - at - 1), at + 1);
        else
            g_string_append_len(fill->out, at, next - at);
        at = next;
    }
}

char *literal_fill(const char *literal, const Filling *fillings, size_t count, GError **error)
{
    Fill fill = {fillings, count, 0, g_string_new(NULL)};
    for (const char *at = literal, *end; *at; at = end) {
        end = skip_token(at);
        if (is_place(at))
            fill_place(&fill, at, false);
        else if (*at == '"' && is_place(at + 1) && end == at + 4)
            fill_place(&fill, at + 1, false);
        else if (*at == '"')
            fill_string(&fill, at, end);
        else
            g_string_append_len(fill.out, at, end - at);
    }
    bool fits = fill.used == (1U << count) - 1;
    if (!fits)
        fail_trouble(error, "it is given %zu values, so it must use $1 to $%zu, and no other: %s", count,
                     count, literal);
    return g_string_free(fill.out, !fits);
}

static bool is_prefixed(const char *source, const char *string)
{
    const char *word = string;
    while (word > source && g_ascii_isalpha(word[-1]))
        word--;
    return word < string && strspn(word, "bBfFrRuU") == (size_t)(string - word);
}

json_t *literal_python(const char *source, TemplateLookup *lookup, void *data, char **shown, GError **error)
{
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(GString) readable = g_string_new(NULL);
    json_auto_t *values = json_array();
    for (const char *at = source, *end; *at; at = end) {
        end = skip_token(at);
        g_autofree char *token = g_strndup(at, (size_t)(end - at));
        bool is_value = *at == '$' || (*at == '"' && !is_prefixed(source, at));
        if (!is_value && strchr(token, '$')) {
            fail_trouble(error, "a name counts only in a plain \"string\", not in %s, in: %s", token, source);
            return NULL;
        }
        if (!is_value) {
            g_string_append(code, token);
            g_string_append(readable, token);
            continue;
        }
        json_t *value = template_json(token, lookup, data, error);
        if (!value)
            return NULL;
        g_autofree char *line = json_exact_line(value);
        g_string_append(readable, line);
        g_string_append_printf(code, "%s_%zu%s", at > source && g_ascii_isalnum(at[-1]) ? " " : "",
                               json_array_size(values), g_ascii_isalnum(*end) ? " " : "");
        json_array_append_new(values, value);
    }
    if (shown)
        *shown = g_strdup(readable->str);
    return json_pack("{s:s, s:O}", "python", code->str, "values", values);
}
