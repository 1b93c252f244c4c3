#include "specs/blocks.h"

#include <string.h>

typedef struct {
    const char *counted, *end; /* the source from the last place whose line is known */
    unsigned line;
    size_t letters;
    Block open;
    GString *text;
    GPtrArray *blocks;
} Parser;

static void block_free(void *data)
{
    Block *block = data;
    g_free(block->text);
    g_free(block);
}

static void append_space(GString *text)
{
    if (text->len && text->str[text->len - 1] != ' ')
        g_string_append_c(text, ' ');
}

static void flush(Parser *parser)
{
    if (!parser->text->len)
        return;
    Block *block = g_memdup2(&parser->open, sizeof parser->open);
    block->text = g_strchomp(g_strdup(parser->text->str));
    g_ptr_array_add(parser->blocks, block);
    g_string_truncate(parser->text, 0);
    parser->open.kind = BLOCK_PARAGRAPH;
    parser->open.line = 0;
    parser->open.start = parser->letters;
}

static int enter_block(MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, void *data)
{
    Parser *parser = data;
    if (type == MD_BLOCK_TD || type == MD_BLOCK_TH) {
        append_space(parser->text);
        g_string_append(parser->text, "| ");
        return 0;
    }
    /* The text of a tight list's item has no paragraph around it, so a nested block must end it. */
    flush(parser);
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        parser->open.depth++;
    else if (type == MD_BLOCK_LI)
        parser->open.kind = BLOCK_ITEM;
    else if (type == MD_BLOCK_H)
        parser->open.kind = BLOCK_HEADING;
    else if (type == MD_BLOCK_TR)
        parser->open.kind = BLOCK_TABLE_ROW;
    else if (type == MD_BLOCK_CODE)
        parser->open.kind = BLOCK_CODE;
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, void *data)
{
    Parser *parser = data;
    if (type == MD_BLOCK_TD || type == MD_BLOCK_TH)
        return 0;
    flush(parser);
    parser->open.kind = BLOCK_PARAGRAPH;
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        parser->open.depth--;
    return 0;
}

static int cross_span(MD_SPANTYPE type, G_GNUC_UNUSED void *detail, void *data)
{
    Parser *parser = data;
    if (type == MD_SPAN_CODE)
        g_string_append_c(parser->text, '`');
    return 0;
}

/* md4c gives no positions, but most of its text points into the source. */
static void note_line(Parser *parser, const char *text)
{
    if (parser->open.line || (guintptr)text < (guintptr)parser->counted ||
        (guintptr)text >= (guintptr)parser->end)
        return;
    for (; parser->counted < text; parser->counted++)
        parser->line += *parser->counted == '\n';
    parser->open.line = parser->line;
}

bool blocks_is_letter(gunichar character)
{
    return !g_unichar_isspace(character) && !g_unichar_iscntrl(character);
}

size_t blocks_count_letters(const char *text)
{
    size_t count = 0;
    for (; *text; text = g_utf8_next_char(text))
        count += *text != ' ' && *text != '`';
    return count;
}

static int add_text(G_GNUC_UNUSED MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data)
{
    Parser *parser = data;
    note_line(parser, text);
    for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        parser->letters += blocks_is_letter(letter);
        if (g_unichar_isspace(letter))
            append_space(parser->text);
        else if (letter == '`') /* so that a backtick always opens or closes a code span */
            g_string_append_c(parser->text, '\'');
        else if (!g_unichar_iscntrl(letter))
            g_string_append_unichar(parser->text, letter);
    }
    return 0;
}

static gboolean lengthen_dashes(const GMatchInfo *match, GString *result, G_GNUC_UNUSED void *data)
{
    g_autofree char *found = g_match_info_fetch(match, 0);
    g_autoptr(GString) underline = g_string_new(found);
    g_string_replace(underline, "-", "---", 0);
    g_string_append(result, underline->str);
    return false;
}

/* GitHub takes `|-|` under a table's head, and md4c 0.4 wants three dashes in each cell. */
char *blocks_prepare(const char *source)
{
    g_autoptr(GRegex) short_underline =
        g_regex_new("^ *+\\|(?=.*(?<!-)--?[ :|])[-:| ]++$", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_eval(short_underline, source, -1, 0, 0, lengthen_dashes, NULL, NULL)
               ?: g_strdup(source);
}

GPtrArray *blocks_parse(const char *source)
{
    g_autofree char *markdown = blocks_prepare(source);
    size_t length = strlen(markdown);
    g_autoptr(GString) text = g_string_new(NULL);
    Parser parser = {.counted = markdown,
                     .end = markdown + length,
                     .line = 1,
                     .open.kind = BLOCK_PARAGRAPH,
                     .text = text,
                     .blocks = g_ptr_array_new_with_free_func(block_free)};
    const MD_PARSER callbacks = {.flags = BLOCKS_DIALECT,
                                 .enter_block = enter_block,
                                 .leave_block = leave_block,
                                 .enter_span = cross_span,
                                 .leave_span = cross_span,
                                 .text = add_text};
    if (md_parse(markdown, (MD_SIZE)length, &callbacks, &parser) != 0)
        g_error("md4c ran out of memory");
    return parser.blocks;
}
