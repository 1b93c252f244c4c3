/* A Markdown document as a flat list of blocks of plain text. Emphasis, link targets and line breaks are
 * gone; a code span keeps its backticks. */
#pragma once

#include <glib.h>
#include <md4c.h>
#include <stdbool.h>

typedef enum {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_ITEM, /* the first paragraph of a list item */
    BLOCK_TABLE_ROW,
    BLOCK_CODE,
} BlockKind;

typedef struct {
    BlockKind kind;
    unsigned depth; /* how many lists it is in */
    unsigned line;
    size_t start; /* how many letters of the document come before it */
    char *text;   /* never empty */
} Block;

/* The array owns its Blocks. */
GPtrArray *blocks_parse(const char *source);

/* For whoever walks the same document again, and must find its blocks there. */

/* Without NOHTML, a placeholder such as <skill_id> would be taken for a tag. */
#define BLOCKS_DIALECT (MD_FLAG_TABLES | MD_FLAG_NOHTML)

/* The text to give to md4c. The caller frees it. */
char *blocks_prepare(const char *source);

/* Whether a character of md4c's text counts as a letter. */
bool blocks_is_letter(gunichar character);

/* The letters in a part of a paragraph's or an item's text. */
size_t blocks_count_letters(const char *text);
