/* Python acts on some frames that jansson refuses. Unread, such a frame would pass every check that it was
 * not sent. */
#pragma once

#include "base/json.h"

typedef enum {
    READING_EXACT,
    READING_ADAPTED,  /* JSON, but with a number or an escape that jansson cannot hold */
    READING_NOT_JSON, /* it may have a value all the same */
} Reading;

/* A new reference, or NULL if Python would not read it either. NaN, the infinities and numbers out of range
 * become strings of their spelling; lone surrogates and bytes that are not UTF-8 become U+FFFD. */
json_t *read_leniently(const char *raw, size_t size, Reading *reading);
