#include "specs/document.h"

#include "base/files.h"

#include <string.h>

enum {
    MAX_DOCUMENT_BYTES = 1024 * 1024,
    MAX_DEPTH = 16, /* deeper lists share the lead-in of this depth */
    LABEL_WORDS = 5,
};

typedef struct {
    GPtrArray *sentences;
    char *section;
    const char *anchor;
    GHashTable *anchors;             /* of all headings so far */
    Sentence *before[MAX_DEPTH + 1]; /* the latest sentence at each depth of list */
} Reader;

static void sentence_free(void *data)
{
    Sentence *sentence = data;
    g_free(sentence->section);
    g_free(sentence->anchor);
    g_free(sentence->text);
    g_free(sentence->lead_in);
    g_free(sentence->sequel);
    g_free(sentence);
}

static char *join(const char *first, const char *second)
{
    return g_strconcat(first, *first && *second ? " " : "", second, NULL);
}

static void extend(char **text, const char *more)
{
    g_autofree char *old = *text;
    *text = join(old, more);
}

static bool introduces(const Sentence *sentence)
{
    if (!sentence || sentence->kind == BLOCK_TABLE_ROW || sentence->kind == BLOCK_CODE)
        return false;
    if (sentence->kind == BLOCK_HEADING)
        return sentence->own != 0;
    return sentence->inherited || g_str_has_suffix(sentence->text, ":") ||
           prose_keywords(sentence->text).at_end;
}

static Sentence *add_sentence(Reader *reader, const Block *block, const char *text)
{
    Sentence *sentence = g_new(Sentence, 1);
    *sentence = (Sentence){.kind = block->kind,
                           .line = block->line,
                           .start = block->start,
                           .section = g_strdup(reader->section),
                           .anchor = g_strdup(reader->anchor),
                           .text = g_strdup(text),
                           .lead_in = g_strdup(""),
                           .sequel = g_strdup(""),
                           .own = prose_keywords(text).all};
    g_ptr_array_add(reader->sentences, sentence);
    reader->before[MIN(block->depth, MAX_DEPTH)] = sentence;
    return sentence;
}

/* GitHub drops punctuation, turns each space into a hyphen, and numbers a repeat. The reader owns it. */
static const char *take_anchor(Reader *reader, const char *heading)
{
    g_autoptr(GRegex) dropped = g_regex_new("[^\\p{L}\\p{M}\\p{Nd}\\p{Pc} -]", 0, 0, NULL);
    g_autofree char *lower = g_utf8_strdown(heading, -1);
    g_autofree char *plain = g_regex_replace_literal(dropped, lower, -1, 0, "", 0, NULL);
    char *anchor = g_strdup(g_strdelimit(plain, " ", '-'));
    for (unsigned repeat = 1; g_hash_table_contains(reader->anchors, anchor); repeat++) {
        g_free(anchor);
        anchor = g_strdup_printf("%s-%u", plain, repeat);
    }
    g_hash_table_add(reader->anchors, anchor);
    return anchor;
}

/* A heading with no number stays in the section that it is in. */
static void read_heading(Reader *reader, const Block *block)
{
    g_autoptr(GRegex) numbered = g_regex_new(
        "^§?(?|(\\d+[a-z]?(?:\\.\\d+[a-z]?)*)|Appendix ([A-Z])|([A-Z](?:\\.\\d+)+))[.:]? (?:[—–-] )?(.+)", 0,
        0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *anchor = take_anchor(reader, block->text);
    if (!g_regex_match(numbered, block->text, 0, &match)) {
        add_sentence(reader, block, block->text);
        return;
    }
    g_free(reader->section);
    reader->section = g_match_info_fetch(match, 1);
    reader->anchor = anchor;
    g_autofree char *title = g_match_info_fetch(match, 2);
    add_sentence(reader, block, title);
}

static void inherit(Sentence *item, Sentence *lead_in)
{
    Keywords keywords = prose_keywords(lead_in->text);
    item->inherited = (keywords.count ? keywords.last : lead_in->inherited) & KEYWORDS_BINDING;
    extend(&item->lead_in, lead_in->lead_in);
    extend(&item->lead_in, lead_in->text);
    lead_in->only_leads_in =
        keywords.count == 1 && !lead_in->inherited && (keywords.at_end || lead_in->kind == BLOCK_HEADING);
}

static bool is_label(const Sentence *sentence)
{
    g_auto(GStrv) words = g_strsplit(sentence->text, " ", LABEL_WORDS + 1);
    return !sentence->own && g_strv_length(words) <= LABEL_WORDS;
}

/* An item that inherits a keyword is one obligation up to the next sentence with a keyword of its own. Gives
 * the first sentence that is left. */
static char **complete_item(Sentence *item, char **rest)
{
    for (; *rest; rest++) {
        unsigned own = prose_keywords(*rest).all;
        if (own && !is_label(item))
            break;
        extend(&item->text, *rest);
        item->own |= own;
    }
    return rest;
}

static void read_prose(Reader *reader, const Block *block)
{
    g_auto(GStrv) texts = prose_split(block->text);
    Sentence *outer = block->kind == BLOCK_ITEM ? reader->before[MIN(block->depth, MAX_DEPTH) - 1] : NULL;
    Sentence *first = add_sentence(reader, block, texts[0]);
    if (introduces(outer))
        inherit(first, outer);
    char **rest = first->inherited ? complete_item(first, texts + 1) : texts + 1;
    for (const Sentence *last = first; *rest; rest++) {
        Sentence *next = add_sentence(reader, block, *rest);
        next->kind = BLOCK_PARAGRAPH;
        next->start = last->start + blocks_count_letters(last->text);
        last = next;
    }
}

/* "The service MUST emit:" means what the table or the code block below it says. */
static void attach_sequel(Reader *reader, const GPtrArray *blocks, unsigned index)
{
    const Block *first = blocks->pdata[index];
    Sentence *lead_in = reader->before[MIN(first->depth, MAX_DEPTH)];
    if (!introduces(lead_in))
        return;
    g_autoptr(GString) sequel = g_string_new(first->text);
    while (first->kind == BLOCK_TABLE_ROW && ++index < blocks->len) {
        const Block *next = blocks->pdata[index];
        if (next->kind != BLOCK_TABLE_ROW)
            break;
        g_string_append_printf(sequel, " %s", next->text);
    }
    extend(&lead_in->sequel, sequel->str);
}

static void read_block(Reader *reader, const GPtrArray *blocks, unsigned index)
{
    const Block *block = blocks->pdata[index];
    if (block->kind == BLOCK_HEADING) {
        read_heading(reader, block);
    } else if (block->kind == BLOCK_TABLE_ROW || block->kind == BLOCK_CODE) {
        attach_sequel(reader, blocks, index);
        add_sentence(reader, block, block->text);
    } else {
        read_prose(reader, block);
    }
}

static void take_fingerprints(Document *document)
{
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < document->sentences->len; i++) {
        Sentence *sentence = document->sentences->pdata[i];
        g_autofree char *context = g_strconcat(sentence->lead_in, "\n", sentence->sequel, NULL);
        fingerprint_make(sentence->fingerprint, sentence->text, context, sentence->section, 0);
        char *first = g_strdup(sentence->fingerprint);
        unsigned repeat = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, first));
        while (document_find(document, sentence->fingerprint))
            fingerprint_make(sentence->fingerprint, sentence->text, context, sentence->section, ++repeat);
        g_hash_table_insert(repeats, first, GUINT_TO_POINTER(repeat));
        g_hash_table_insert(document->by_fingerprint, sentence->fingerprint, sentence);
    }
}

Document *document_parse(const char *markdown, const char *path)
{
    Document *document = g_new(Document, 1);
    *document = (Document){g_strdup(path), g_strdup(markdown), g_ptr_array_new_with_free_func(sentence_free),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) blocks = blocks_parse(markdown);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {
        .sentences = document->sentences, .section = g_strdup("0"), .anchor = "", .anchors = anchors};
    for (unsigned i = 0; i < blocks->len; i++)
        read_block(&reader, blocks, i);
    g_free(reader.section);
    take_fingerprints(document);
    return document;
}

Document *document_read(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *markdown = file_read_text(path, MAX_DOCUMENT_BYTES, error);
    return markdown ? document_parse(markdown, name) : NULL;
}

void document_free(Document *document)
{
    g_hash_table_unref(document->by_fingerprint);
    g_ptr_array_unref(document->sentences);
    g_free(document->path);
    g_free(document->markdown);
    g_free(document);
}

const Sentence *document_find(const Document *document, const char *fingerprint)
{
    return g_hash_table_lookup(document->by_fingerprint, fingerprint);
}

const char *sentence_level(const Sentence *sentence)
{
    unsigned keywords = sentence->only_leads_in ? 0 : sentence->own | sentence->inherited;
    if (keywords & KEYWORD_MUST)
        return "MUST";
    return keywords & KEYWORD_SHOULD ? "SHOULD" : NULL;
}

char *sentence_in_full(const Sentence *sentence)
{
    char *text = join(sentence->lead_in, sentence->text);
    extend(&text, sentence->sequel);
    return text;
}
