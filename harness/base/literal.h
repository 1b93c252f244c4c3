/* JSON and Python as a suite writes them: source text in which `$name` stands for a value
 * (base/template.h), and `$1` to `$9` for C values. Results belong to the caller. */
#pragma once

#include "base/template.h"

/* Python source as a string. C joins its lines into one, so `;` parts the statements. */
#define PY(...) #__VA_ARGS__

typedef struct {
    const json_t *value; /* NULL is null */
    const char *python;  /* or, if not NULL, an expression */
} Filling;

/* A literal with `$1`... replaced. Bare, or alone in a string, one becomes that value; elsewhere in a string,
 * its text. Each filling must be used. */
char *literal_fill(const char *literal, const Filling *fillings, size_t count, GError **error);

/* {"python": SOURCE, "values": [...]}, in which each name and each string of `source` has become one of the
 * variables _0, _1... So no text of the case's, or of the stack's, is ever read as Python. `shown` receives
 * the source as a reader wants it, with the values in place. */
json_t *literal_python(const char *source, TemplateLookup *lookup, void *data, char **shown, GError **error);

/* The same JSON with each bare name in quotes. */
char *literal_quote_names(const char *json);

/* The end of the quoted string that starts at `at`. */
const char *literal_skip_string(const char *at);
