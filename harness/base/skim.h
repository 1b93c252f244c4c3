/* The reader for frames, of which a run has tens of megabytes. It finds a few members of each without
 * building it, and builds those that a case looks into, in a third of jansson's time. It takes exactly what
 * jansson takes, and leaves it the numbers, the escapes and all that is not ASCII. */
#pragma once

#include "base/json.h"

/* Borrowed from the text. `start` is NULL for what is not there. */
typedef struct {
    const char *start;
    size_t size;
} Excerpt;

/* A list of these ends with a NULL key. Of a repeated key the last counts. */
typedef struct Sought {
    const char *key;
    struct Sought *within; /* what to seek in its value, or NULL */
    Excerpt value;
} Sought;

/* Whether these bytes, which a NUL must follow, are strict JSON; if not, nothing is found. */
bool skim(const char *text, size_t size, Sought *members);

/* A new reference to what `skim` has found, or has taken whole; NULL for what is not there. */
json_t *excerpt_json(Excerpt value, bool *repeats_a_key);

/* A new string, or NULL if the value is none. */
char *excerpt_text(Excerpt value);
bool excerpt_is(Excerpt value, const char *literal);
