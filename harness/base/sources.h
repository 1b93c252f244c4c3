/* The literals in the source of the suites, which the binary holds so that a mistake can be shown in place.
 */
#pragma once

#include <glib.h>

typedef enum {
    LITERAL_TEXT, /* a C string, with its quotes */
    LITERAL_JSON,
    LITERAL_PYTHON,
} LiteralKind;

typedef struct {
    LiteralKind kind;
    int line;
    char *text; /* as the compiler makes it of J(...) or PY(...) */
} SourceLiteral;

/* A new array of SourceLiteral, which owns their texts. */
GArray *sources_literals(const char *c_source);

/* A new "FILE:LINE" of the literal from which `used` was made, or NULL. Of equal ones, the nearest. */
char *sources_place_of(const char *used, const char *near_file, int near_line);
