#include "specs/literals.h"

#include "base/literal.h"
#include "base/pattern.h"
#include "base/process.h"
#include "base/sources.h"

#include <string.h>

#define PYTHON_SECONDS 60
#define COMPILE_EACH                                            \
    "import ast, sys\n"                                         \
    "for place, code in zip(sys.argv[1::2], sys.argv[2::2]):\n" \
    "    try:\n"                                                \
    "        ast.parse(code)\n"                                 \
    "    except SyntaxError as error:\n"                        \
    "        print(f'{place}: not Python: {error.msg}')\n"

typedef struct {
    const char *source;
    NameIsKnown *is_known;
} FileNames;

static const json_t *look_up(const char *name, void *data)
{
    const FileNames *names = data;
    g_autofree char *naming = g_strdup_printf("\\blet\\(\\s*t,\\s*\"%s\"", name);
    return names->is_known(name) || g_regex_match_simple(naming, names->source, G_REGEX_RAW, 0) ? json_null()
                                                                                                : NULL;
}

/* What a name or `$1` will hold is unknown, so an operator that has one in its operand is only named. */
static void assume_operands(json_t *pattern)
{
    EACH_ITEM (item, pattern)
        assume_operands(item);
    EACH_MEMBER (key, operand, pattern) {
        g_autofree char *line = json_line(operand);
        const char *text = json_string_value(operand);
        bool open = text && strchr(text, '$') && (g_str_equal(key, "@regex") || text[0] == '$');
        if (g_str_equal(key, "@between") && strchr(line, '$'))
            json_object_set_new(pattern, key, json_pack("[i, i]", 0, 0));
        else if (open && g_str_equal(key, "@regex"))
            json_object_set_new(pattern, key, json_string("."));
        else if (open && key[0] == '@' && !g_str_equal(key, "@contains"))
            json_object_set_new(pattern, key, json_array());
        else
            assume_operands(operand);
    }
}

static bool check_json(const char *text, FileNames *names, GError **error)
{
    json_auto_t *expanded = template_json(text, look_up, names, error);
    if (!expanded)
        return false;
    g_autofree char *quoted = literal_quote_names(text);
    json_auto_t *pattern = json_loads(quoted, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    assume_operands(pattern);
    return pattern_validate(pattern, error);
}

static bool check_literal(const SourceLiteral *literal, FileNames *names, const char *place, json_t *python,
                          GError **error)
{
    if (literal->kind == LITERAL_JSON)
        return check_json(literal->text, names, error);
    if (literal->kind == LITERAL_TEXT) {
        g_autofree char *expanded = template_text(literal->text, look_up, names, error);
        return expanded != NULL;
    }
    json_t *order = literal_python(literal->text, look_up, names, NULL, error);
    json_object_set_new(order, "place", json_string(place));
    return json_array_append_new(python, order) == 0;
}

unsigned literals_check(const char *path, const char *source, NameIsKnown *is_known, json_t *python,
                        GString *out)
{
    unsigned problems = 0;
    g_autoptr(GArray) literals = sources_literals(source);
    for (guint i = 0; i < literals->len; i++) {
        const SourceLiteral *literal = &g_array_index(literals, SourceLiteral, i);
        g_autofree char *place = g_strdup_printf("%s:%d", path, literal->line);
        g_autoptr(GError) error = NULL;
        if (check_literal(literal, &(FileNames){source, is_known}, place, python, &error))
            continue;
        g_string_append_printf(out, "%s: %s\n", place, error->message);
        problems++;
    }
    if (g_regex_match_simple("^(?!#define).*\\blet\\(", source, G_REGEX_RAW | G_REGEX_MULTILINE, 0) &&
        !strstr(source, "\nSUITE(")) {
        g_string_append_printf(out, "%s: a file with no suite must not `let` a name; use `fill`\n", path);
        problems++;
    }
    return problems;
}

unsigned literals_check_python(const json_t *python, GString *out)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "python3", "-I", "-c", COMPILE_EACH, NULL);
    EACH_ITEM (order, python)
        g_strv_builder_add_many(words, json_text_at(order, "place"), json_text_at(order, "python"), NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(ProcessOutput) output = {0};
    g_autoptr(GError) error = NULL;
    if (!process_run(&(ProcessSpec){.argv = (const char *const *)argv}, PYTHON_SECONDS, &output, &error) ||
        output.code) {
        g_string_append_printf(out, "the suites' Python cannot be checked: %s\n",
                               error ? error->message : output.err);
        return 1;
    }
    g_string_append(out, output.out);
    unsigned problems = 0;
    for (const char *at = output.out; *at; at++)
        problems += *at == '\n';
    return problems;
}
