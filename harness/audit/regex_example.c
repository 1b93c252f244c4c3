/* Writes a text for a regular expression: the first of each choice, and the fewest of each repeat. */
#include "audit/example.h"

#include <string.h>

static void write_choice(GString *text, const char **at);

static void write_group(GString *text, const char **at)
{
    size_t start = text->len;
    bool forbidden = g_str_has_prefix(*at, "?!") || g_str_has_prefix(*at, "?<!");
    if (**at == '?') {
        *at += strcspn(*at, ":=!)");
        *at += **at && **at != ')';
    }
    write_choice(text, at);
    *at += **at == ')';
    if (forbidden)
        g_string_truncate(text, start);
}

/* For a class or an escape: a character that it takes, if it takes any. */
static void write_member(GString *text, const char *atom, size_t length)
{
    g_autofree char *regex = g_strdup_printf("\\A%.*s\\z", (int)length, atom);
    g_autofree char *choices = g_strdup_printf("a0 %s", atom + 1);
    for (const char *choice = choices; *choice; choice++) {
        if (g_regex_match_simple(regex, (char[]){*choice, 0}, G_REGEX_RAW, 0)) {
            g_string_append_c(text, *choice);
            return;
        }
    }
}

static void write_atom(GString *text, const char **at)
{
    const char *atom = (*at)++;
    if (*atom == '(') {
        write_group(text, at);
    } else if (*atom == '[' || *atom == '\\') {
        *at += *atom == '[' ? strcspn(*at, "]") : 0;
        *at += **at != 0;
        write_member(text, atom, (size_t)(*at - atom));
    } else if (*atom != '^' && *atom != '$') {
        g_string_append_c(text, *atom == '.' ? ' ' : *atom);
    }
}

/* One serves for `*` too: it parts the words on either side. */
static unsigned long read_repeats(const char **at)
{
    unsigned long repeats = **at == '{' ? strtoul(*at + 1, NULL, 10) : **at != '?';
    *at += **at == '{' ? strcspn(*at, "}") : 0;
    *at += strspn(*at, "}*+?");
    return repeats;
}

static void write_choice(GString *text, const char **at)
{
    g_autoptr(GString) others = g_string_new(NULL);
    while (**at && **at != ')') {
        if (**at == '|') {
            text = others;
            ++*at;
            continue;
        }
        g_autoptr(GString) atom = g_string_new(NULL);
        write_atom(atom, at);
        for (unsigned long repeats = read_repeats(at); repeats; repeats--)
            g_string_append(text, atom->str);
    }
}

char *regex_example(const char *regex)
{
    GString *text = g_string_new(NULL);
    write_choice(text, &regex);
    return g_string_free(text, false);
}
