/* A Markdown document as a flat list of blocks of plain text. Emphasis, link targets and line breaks are
 * gone; a code span keeps its backticks. */
#pragma once

#include <glib.h>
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
    char *text; /* never empty */
} Block;

/* The array owns its Blocks. */
GPtrArray *blocks_parse(const char *source);
