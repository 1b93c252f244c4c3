/* Text and JSON with `$name` or `${name}` in it. `$$` is a dollar sign, as is a `$` before no name. In JSON,
 * names are replaced after parsing, in keys and strings; a name that is bare, or alone in a string, becomes
 * that value, whatever its type. Results belong to the caller. */
#pragma once

#include "base/json.h"

/* A JSON literal as a string. It must be the outermost macro: a wrapper would turn `true` into `1`. */
#define J(...) #__VA_ARGS__

/* Gives a borrowed value, or NULL for an unknown name, which is an error. */
typedef const json_t *TemplateLookup(const char *name, void *data);

char *template_text(const char *text, TemplateLookup *lookup, void *data, GError **error);
json_t *template_json(const char *text, TemplateLookup *lookup, void *data, GError **error);

/* The name that `*at` points to, moving past it; NULL if there is none. */
char *template_take_name(const char **at);
