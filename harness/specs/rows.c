#include "specs/rows.h"

#include <string.h>

bool row_is_superseded(const json_t *row)
{
    return g_strcmp0(json_text_at(row, "exempt.kind"), "superseded") == 0;
}

static unsigned keyword_of(const json_t *row)
{
    const char *level = json_text_at(row, "level");
    return level ? prose_keywords(level).all : 0;
}

static unsigned strongest(unsigned keywords)
{
    return keywords & KEYWORD_MUST ?: keywords & KEYWORD_SHOULD;
}

/* A sentence with both a MUST and a SHOULD may have a SHOULD row, once a MUST row claims it too. */
static unsigned least_due(unsigned keywords, const json_t *claimants)
{
    size_t i;
    json_t *claimant;
    json_array_foreach (claimants, i, claimant)
        if (keywords & KEYWORD_SHOULD && keyword_of(claimant) == KEYWORD_MUST)
            return KEYWORD_SHOULD;
    return strongest(keywords);
}

const char *row_due_level(const json_t *row, const Document *document, const json_t *claims)
{
    unsigned least = KEYWORD_MUST, most = 0;
    size_t i;
    json_t *fingerprint;
    json_array_foreach (json_object_get(row, "fingerprints"), i, fingerprint) {
        const Sentence *sentence = document_find(document, json_string_value(fingerprint));
        if (!sentence)
            return NULL;
        unsigned keywords = sentence->own | sentence->inherited;
        least = MIN(least, least_due(keywords, json_object_get(claims, sentence->fingerprint)));
        most = MAX(most, strongest(keywords));
    }
    unsigned level = keyword_of(row);
    if (i == 0 || (level >= least && level <= most))
        return NULL;
    unsigned due = level > most ? most : least;
    if (due == KEYWORD_MUST)
        return "MUST";
    return due == KEYWORD_SHOULD ? "SHOULD" : "RULE";
}

/* A word is what stands between spaces, so that a topic or a field's path counts once. */
static GPtrArray *words_of(const char *text)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *at = text;; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(word, g_ascii_tolower(*at));
        if ((*at == ' ' || !*at) && word->len) {
            g_ptr_array_add(words, g_strdup(word->str));
            g_string_truncate(word, 0);
        }
        if (!*at)
            return words;
    }
}

static char *phrase_at(const GPtrArray *words, unsigned start)
{
    char *run[COPIED_WORDS + 1] = {0};
    for (unsigned i = 0; i < COPIED_WORDS; i++)
        run[i] = words->pdata[start + i];
    return g_strjoinv(" ", run);
}

GHashTable *phrases_of(const Document *document)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < document->sentences->len; i++) {
        const Sentence *sentence = document->sentences->pdata[i];
        g_string_append_printf(text, "%s ", sentence->text);
    }
    g_autoptr(GPtrArray) words = words_of(text->str);
    GHashTable *phrases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i + COPIED_WORDS <= words->len; i++)
        g_hash_table_add(phrases, phrase_at(words, i));
    return phrases;
}

char *phrases_find(GHashTable *phrases, const char *text)
{
    g_autoptr(GPtrArray) words = words_of(text);
    for (unsigned i = 0; i + COPIED_WORDS <= words->len; i++) {
        g_autofree char *phrase = phrase_at(words, i);
        if (g_hash_table_contains(phrases, phrase))
            return g_steal_pointer(&phrase);
    }
    return NULL;
}
