#include "specs/prose.h"

#include <string.h>

static unsigned keyword_of(const char *word, size_t length)
{
    static const struct {
        const char *word;
        Keyword keyword;
    } table[] = {{"MUST", KEYWORD_MUST},     {"REQUIRED", KEYWORD_MUST},      {"SHALL", KEYWORD_MUST},
                 {"SHOULD", KEYWORD_SHOULD}, {"RECOMMENDED", KEYWORD_SHOULD}, {"MAY", KEYWORD_MAY},
                 {"OPTIONAL", KEYWORD_MAY}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (strlen(table[i].word) == length && strncmp(table[i].word, word, length) == 0)
            return table[i].keyword;
    return 0;
}

Keywords prose_keywords(const char *text)
{
    Keywords found = {0};
    /* The sentence that defines the keywords binds nobody. */
    if (g_regex_match_simple("^The key ?words .* RFC ?2119", text, 0, 0))
        return found;
    for (const char *at = text; *at;) {
        size_t length = strspn(at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        unsigned keyword = keyword_of(at, length);
        at += MAX(length, 1);
        if (!keyword)
            continue;
        found.all |= keyword;
        found.last = keyword;
        found.count++;
        found.at_end = g_strv_contains((const char *[]){"", ":", " NOT", " NOT:", NULL}, at);
    }
    return found;
}

static bool is_abbreviation(const char *start, const char *stop)
{
    const char *word = stop;
    while (word > start && (g_ascii_isalpha(word[-1]) || word[-1] == '.'))
        word--;
    g_autofree char *lower = g_ascii_strdown(word, stop - word);
    return g_strv_contains((const char *[]){"e.g", "i.e", "cf", "vs", "viz", "incl", "approx", NULL}, lower);
}

/* Where the sentence ends if `stop` is its final punctuation, else NULL. */
static const char *sentence_end(const char *start, const char *stop)
{
    if (!strchr(".!?", *stop))
        return NULL;
    const char *end = stop + 1;
    while (*end && g_utf8_strchr(")\"'”’", -1, g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    if (*end != ' ' || g_ascii_islower(end[1]) || is_abbreviation(start, stop))
        return NULL;
    /* A quoted question is an example inside a sentence. */
    return *stop != '.' && end > stop + 1 && !g_ascii_isupper(end[1]) ? NULL : end;
}

GStrv prose_split(const char *text)
{
    GPtrArray *sentences = g_ptr_array_new();
    const char *start = text;
    bool in_code = false;
    for (const char *at = text; *at; at++) {
        in_code ^= *at == '`';
        const char *end = in_code ? NULL : sentence_end(start, at);
        if (end) {
            g_ptr_array_add(sentences, g_strndup(start, end - start));
            at = end;
            start = end + 1;
        }
    }
    g_ptr_array_add(sentences, g_strdup(start));
    g_ptr_array_add(sentences, NULL);
    return (GStrv)g_ptr_array_free(sentences, false);
}
