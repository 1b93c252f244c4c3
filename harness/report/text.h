/* Text from a stack or a user stays text. Each function appends to `out`, and writes control characters as
 * visible escapes. */
#pragma once

#include "matrix/fields.h"

/* Keeps line breaks and tabs. */
void put_plain(GString *out, const char *text);

/* On one line, cut with an ellipsis after `longest` characters. */
void put_line(GString *out, const char *text, size_t longest);

/* Every line, after `indent`. */
void put_indented(GString *out, const char *indent, const char *text);

/* For XML content and attributes. */
void put_xml(GString *out, const char *text);

/* Markdown on one line that is safe in a table: prose, in which `code spans` are kept, and a code span. */
void put_prose(GString *out, const char *text);
void put_code(GString *out, const char *text);

/* A word of a shell command, quoted if it needs that. */
void put_word(GString *out, const char *word);

/* "1 row", "2 rows" */
void put_count(GString *out, size_t count, const char *noun);

/* "61 pass, 2 fail": the verdicts that these rows have. */
void put_totals(GString *out, const json_t *rows);

#define LEGACY_HEADING "Passes that hold only through a legacy dialect"

/* A paragraph, "LEGACY_HEADING: 9 of 61.", unless these rows have none. */
void put_legacy_passes(GString *out, const json_t *rows);

/* A table of verdicts per spec, in Markdown. */
void put_spec_table(GString *out, const json_t *rows);

/* Writes lines to stdout, ending the last one. */
void print_plain(const char *text);
