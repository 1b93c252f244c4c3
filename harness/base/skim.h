/* Finds a few members of a JSON text without building it, at a twentieth of a parse's cost. Every frame of a
 * run passes through here; only those that a case looks into are parsed. */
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

/* Whether json_parse would take these bytes; if not, nothing is found. A NUL must follow them. */
bool skim(const char *text, size_t size, Sought *members);

/* A new reference, or NULL if the bytes are not strict JSON. */
json_t *json_parse(const char *text, size_t size);

/* A new string, or NULL if the value is none. */
char *excerpt_text(Excerpt value);
bool excerpt_is(Excerpt value, const char *literal);
