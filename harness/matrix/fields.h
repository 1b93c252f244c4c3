/* Reading JSON records briefly, and checking their shape with the line of a fault. */
#pragma once

#include "base/json.h"

#include <stdint.h>
#include <string.h>

/* Borrowed. The string at the path, or "". */
static inline const char *field(const json_t *record, const char *path)
{
    return json_text_at(record, path) ?: "";
}

static inline bool field_is(const json_t *record, const char *path, const char *text)
{
    return g_strcmp0(json_text_at(record, path), text) == 0;
}

static inline size_t field_size(const json_t *record, const char *path)
{
    return json_array_size(json_at(record, path));
}

static inline int field_int(const json_t *record, const char *path)
{
    return (int)json_integer_value(json_at(record, path));
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Shares the named members that `from` has, leaving out nulls. */
void fields_copy(json_t *to, const json_t *from, const char *const *names);

bool fields_equal(const json_t *a, const json_t *b, const char *const *names);

/* Borrowed. The first element of the array whose named members equal those of `like`, or NULL. */
json_t *item_like(const json_t *array, const json_t *like, const char *const *names);

bool has_text(const json_t *array, const char *text);

/* Borrowed. The array under this key, which is made if it is not there. */
json_t *list_at(json_t *object, const char *key);

/* Borrowed strings, in an array that ends in NULL. Free it with g_free. */
const char **texts_of(const json_t *array);

/* Sorts records by their named strings, keeping the order of equals. */
void items_sort(json_t *array, const char *const *names);

typedef struct Shape {
    const char *name;
    json_type type; /* JSON_TRUE stands for both truth values */
    bool optional;  /* may be missing or null */
    const char *const *choices;
    bool (*check)(const char *text, GError **error);
    const struct Shape *members; /* of this object, or of each object in this array; ends in {0} */
    bool closed;                 /* no other member is allowed there */
} Shape;

/* `where`, if given, receives the path of the fault, as json_at takes it. */
bool shape_check(const json_t *value, const Shape *shape, GString *where, GError **error);

/* Parses a stored document of format 1 and checks it. An error names the file, the line and the cause. */
json_t *shape_read(const char *text, const char *path, const Shape *shape, GError **error);

/* The line of valid JSON text on which the value at the path starts, or the nearest value around it. */
int line_of(const char *text, const char *path);
