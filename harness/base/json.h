/* What jansson lacks. Results are new references or new strings unless they are called borrowed. */
#pragma once

#include "base/each.h"
#include "base/error.h"

#include <jansson.h>

/* A JSON file that a person may have edited. The error names the file and the line; a repeated key is one. */
json_t *json_read_file(const char *path, size_t max_bytes, GError **error);
json_t *json_read_text(const char *text, const char *name, GError **error);

/* Indented, keys in insertion order, ending in a newline; written atomically. */
bool json_write_file(const char *path, const json_t *value, GError **error);

/* One line without spaces. Free it with g_free. */
char *json_compact(const json_t *value);

/* One line. Free it with g_free. NULL gives "missing". */
char *json_line(const json_t *value);

/* The same for a value that will be read again: a real keeps every digit. NULL gives NULL. */
char *json_exact_line(const json_t *value);

/* Borrowed. Follows a path such as "context.session.pipeline.0"; NULL if a step is not there. */
json_t *json_at(const json_t *value, const char *path);

/* Borrowed. The string at the path, or NULL. */
const char *json_text_at(const json_t *value, const char *path);

/* A string from bytes that need not be UTF-8, or null from NULL. */
json_t *json_text(const char *bytes);

/* Structural equality in which 1 equals 1.0 and two NULLs are equal. */
bool json_same(const json_t *a, const json_t *b);

/* Copies the members of `changes` into `target`, merging objects and replacing everything else. */
void json_merge(json_t *target, const json_t *changes);
