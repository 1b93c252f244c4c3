#include "report/text.h"

#include "matrix/results.h"

enum {
    LONGEST_CODE = 200
};

/* Controls, the marks that reorder text, and what XML forbids. */
static bool is_unsafe(gunichar letter)
{
    return g_unichar_iscntrl(letter) || (letter >= 0x2028 && letter <= 0x202E) ||
           (letter >= 0x2066 && letter <= 0x2069) || letter == 0xFFFE || letter == 0xFFFF;
}

static void put_safely(GString *out, const char *text, bool one_line, size_t longest)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (longest-- == 0) {
            g_string_append(out, "…");
            break;
        }
        if (letter == '\n' || letter == '\t')
            g_string_append_c(out, one_line ? ' ' : (char)letter);
        else if (is_unsafe(letter))
            g_string_append_printf(out, "\\u%04x", letter);
        else
            g_string_append_unichar(out, letter);
    }
}

void put_plain(GString *out, const char *text)
{
    put_safely(out, text, false, SIZE_MAX);
}

void put_line(GString *out, const char *text, size_t longest)
{
    put_safely(out, text, true, longest);
}

void put_indented(GString *out, const char *indent, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (**line || line[1]); line++) {
        g_string_append(out, **line ? indent : "");
        put_plain(out, *line);
        g_string_append_c(out, '\n');
    }
}

void put_xml(GString *out, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    put_plain(plain, text);
    g_autofree char *escaped = g_markup_escape_text(plain->str, -1);
    g_string_append(out, escaped);
}

void put_code(GString *out, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    put_line(line, *text ? text : " ", LONGEST_CODE);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(line->str, fence->str))
        g_string_append_c(fence, '`');
    const char *padding = fence->len > 1 ? " " : "";
    /* A bar would end a table's cell even here, and the escape that prevents it shows outside tables. */
    g_string_replace(line, "|", "∣", 0);
    g_string_append_printf(out, "%s%s%s%s%s", fence->str, padding, line->str, padding, fence->str);
}

void put_prose(GString *out, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    put_line(line, text, SIZE_MAX);
    for (const char *at = line->str; *at; at++) {
        const char *end = *at == '`' ? strchr(at + 1, '`') : NULL;
        if (end && end > at + 1 && end[1] != '`') {
            g_autofree char *code = g_strndup(at + 1, (size_t)(end - at - 1));
            put_code(out, code);
            at = end;
            continue;
        }
        bool inside_word = at > line->str && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*[]<>|&~#$", *at) || (*at == '_' && !inside_word))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

void put_word(GString *out, const char *word)
{
    bool bare = g_regex_match_simple("^[A-Za-z0-9_./=@:,+-]+$", word, G_REGEX_DOLLAR_ENDONLY, 0);
    g_autofree char *quoted = bare ? g_strdup(word) : g_shell_quote(word);
    put_line(out, quoted, SIZE_MAX);
}

void put_count(GString *out, size_t count, const char *noun)
{
    g_string_append_printf(out, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void put_totals(GString *out, const json_t *rows)
{
    json_auto_t *totals = results_totals(rows);
    const char *separator = "";
    EACH_MEMBER (verdict, count, totals) {
        if (json_integer_value(count) == 0)
            continue;
        g_string_append_printf(out, "%s%d %s", separator, (int)json_integer_value(count), verdict);
        separator = ", ";
    }
}

void put_legacy_passes(GString *out, const json_t *rows)
{
    json_auto_t *totals = results_totals(rows);
    if (results_legacy_passes(rows))
        g_string_append_printf(out, "\n" LEGACY_HEADING ": %zu of %d.\n", results_legacy_passes(rows),
                               field_int(totals, "pass"));
}

static void put_spec_line(GString *out, const char *name, const json_t *rows, json_t *columns)
{
    json_auto_t *totals = results_totals(rows);
    g_string_append(out, "| ");
    put_prose(out, name);
    g_string_append_printf(out, " | %zu |", json_array_size(rows));
    EACH_MEMBER (verdict, count, columns)
        if (json_integer_value(count))
            g_string_append_printf(out, " %.0d |", field_int(totals, verdict));
    g_string_append_c(out, '\n');
}

void put_spec_table(GString *out, const json_t *rows)
{
    json_auto_t *columns = results_totals(rows), *specs = results_by_spec(rows);
    g_autoptr(GString) rule = g_string_new("\n|---|--:|");
    g_string_append(out, "| Spec | Clauses |");
    EACH_MEMBER (verdict, count, columns) {
        if (json_integer_value(count)) {
            g_string_append_printf(out, " %s |", verdict);
            g_string_append(rule, "--:|");
        }
    }
    g_string_append_printf(out, "%s\n", rule->str);
    json_auto_t *of_specs = json_array(), *practices = results_practices(rows),
                *beyond = results_by_spec(practices);
    EACH_MEMBER (spec, own, specs) {
        if (!json_object_get(beyond, spec)) {
            put_spec_line(out, spec, own, columns);
            json_array_extend(of_specs, own);
        }
    }
    if (json_object_size(specs) - json_object_size(beyond) > 1)
        put_spec_line(out, "All", of_specs, columns);
    EACH_MEMBER (name, own, beyond) {
        g_autofree char *heading = g_strconcat(name, ", beyond the specs", NULL);
        put_spec_line(out, heading, own, columns);
    }
}

void print_plain(const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    put_indented(out, "", text);
    fputs(out->str, stdout);
    fflush(stdout);
}
