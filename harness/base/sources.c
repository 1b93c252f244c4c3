#include "base/sources.h"

#include "base/embedded.h"
#include "base/literal.h"

#include <stdlib.h>
#include <string.h>

/* Past white space, comments and joined lines. */
static const char *skip_blank(const char *at)
{
    for (;;) {
        if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else if (at[0] == '/' && at[1] == '/')
            at = strchrnul(at, '\n');
        else if (g_ascii_isspace(*at) || (at[0] == '\\' && at[1] == '\n'))
            at++;
        else
            return at;
    }
}

static const char *skip_token(const char *at)
{
    if (*at == '"' || *at == '\'')
        return literal_skip_string(at);
    return at + MAX(1, strspn(at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"));
}

/* From after the opening parenthesis to its partner. */
static char *take_argument(const char **at)
{
    GString *text = g_string_new(NULL);
    for (int depth = 1; **at;) {
        const char *token = skip_blank(*at);
        depth += (*token == '(') - (*token == ')');
        if (!depth || !*token)
            break;
        if (token > *at && text->len)
            g_string_append_c(text, ' ');
        *at = skip_token(token);
        g_string_append_len(text, token, *at - token);
    }
    return g_string_free(text, false);
}

static void clear_literal(void *literal)
{
    g_free(((SourceLiteral *)literal)->text);
}

GArray *sources_literals(const char *c_source)
{
    GArray *literals = g_array_new(false, false, sizeof(SourceLiteral));
    g_array_set_clear_func(literals, clear_literal);
    const char *counted = c_source;
    int line = 1;
    for (const char *token = skip_blank(c_source), *at; *token; token = skip_blank(at)) {
        for (; counted < token; counted++)
            line += *counted == '\n';
        at = skip_token(token);
        SourceLiteral literal = {.line = line};
        if (*token == '"') {
            literal.text = g_strndup(token, (size_t)(at - token));
        } else if (strncmp(token, "J(", 2) == 0 || strncmp(token, "PY(", 3) == 0) {
            literal.kind = *token == 'J' ? LITERAL_JSON : LITERAL_PYTHON;
            at++;
            literal.text = take_argument(&at);
        }
        if (literal.text)
            g_array_append_val(literals, literal);
    }
    return literals;
}

char *sources_place_of(const char *used, const char *near_file, int near_line)
{
    char *place = NULL;
    size_t longest = strlen(used) / 2; /* a shorter one is in it by chance */
    int nearest = 0;
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!g_pattern_match_simple("suites/*/*", file->path))
            continue;
        g_autoptr(GArray) literals = sources_literals(file->text);
        for (guint i = 0; i < literals->len; i++) {
            const SourceLiteral *literal = &g_array_index(literals, SourceLiteral, i);
            size_t length = strlen(literal->text);
            int distance = g_str_equal(file->path, near_file) ? abs(literal->line - near_line) : G_MAXINT;
            if (literal->kind == LITERAL_TEXT || !strstr(used, literal->text) || length < longest ||
                (length == longest && distance >= nearest))
                continue;
            g_free(place);
            place = g_strdup_printf("%s:%d", file->path, literal->line);
            longest = length;
            nearest = distance;
        }
    }
    return place;
}
