/* English as the specs write it: where sentences end, and which RFC 2119 keywords they hold. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A set of these is an `unsigned`. Each stands for its synonyms and its negation too. */
typedef enum {
    KEYWORD_MAY = 1,
    KEYWORD_SHOULD = 2,
    KEYWORD_MUST = 4,
} Keyword;

#define KEYWORDS_BINDING (KEYWORD_SHOULD | KEYWORD_MUST)

typedef struct {
    unsigned all, last, count;
    bool at_end; /* nothing but a colon follows the last one */
} Keywords;

Keywords prose_keywords(const char *text);

/* The sentences of a block's text; never none. Free them with g_strfreev. */
GStrv prose_split(const char *text);
