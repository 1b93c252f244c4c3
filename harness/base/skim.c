#include "base/skim.h"

#include <math.h>
#include <string.h>

/* Each `past_` function gives the end of what starts at `at`, or NULL if that is malformed. The NUL behind
 * the text stops them all. */
static const char *past_value(const char *at, Sought *members, int depth);

static json_t *parse_by_jansson(const char *text, size_t size)
{
    json_error_t problem;
    size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_t *json = json_loadb(text, size, flags, &problem);
    /* JSON allows integers beyond 64 bits, and Python writes them. */
    if (!json && json_error_code(&problem) == json_error_numeric_overflow)
        json = json_loadb(text, size, flags | JSON_DECODE_INT_AS_REAL, NULL);
    return json;
}

static const char *past_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* jansson judges a string that holds a \u escape or more than ASCII. */
static const char *past_string(const char *start, bool *plain)
{
    bool doubtful = false;
    const char *at = start + 1;
    for (*plain = true; *at != '"'; at++) {
        if (is_plain((unsigned char)*at))
            continue;
        *plain = false;
        bool escaped = *at == '\\';
        at += escaped;
        if (!*at)
            return NULL;
        doubtful |= !escaped || !strchr("\"\\/bfnrt", *at);
    }
    json_auto_t *string = doubtful ? parse_by_jansson(start, (size_t)(at + 1 - start)) : NULL;
    return doubtful && !string ? NULL : at + 1;
}

static const char *past_digits(const char *start)
{
    const char *at = start;
    while (*at >= '0' && *at <= '9')
        at++;
    return at > start ? at : NULL;
}

static const char *past_number(const char *start)
{
    const char *at = start + (*start == '-');
    at = *at == '0' ? at + 1 : past_digits(at);
    if (at && *at == '.')
        at = past_digits(at + 1);
    bool exponent = at && (*at == 'e' || *at == 'E');
    if (exponent)
        at = past_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    bool may_overflow = at && (exponent || at - start > DBL_MAX_10_EXP);
    return may_overflow && isinf(g_ascii_strtod(start, NULL)) ? NULL : at;
}

static void forget(Sought *members)
{
    for (; members && members->key; members++) {
        members->value = (Excerpt){0};
        forget(members->within);
    }
}

static Sought *sought_as(Sought *members, const char *key, size_t length)
{
    for (; members && members->key; members++)
        if (strncmp(members->key, key, length) == 0 && !members->key[length])
            return members;
    return NULL;
}

typedef struct {
    const char *text;
    size_t length;
    json_t *decoded; /* holds the text unless it is plain; the caller's */
} Key;

/* And past its colon. jansson takes no NUL in a key. */
static const char *past_key(const char *start, Key *key)
{
    bool plain;
    const char *end = *start == '"' ? past_string(start, &plain) : NULL;
    *key = (Key){.decoded = end && !plain ? parse_by_jansson(start, (size_t)(end - start)) : NULL};
    if (!end)
        return NULL;
    key->text = plain ? start + 1 : json_string_value(key->decoded);
    key->length = plain ? (size_t)(end - start) - 2 : json_string_length(key->decoded);
    end = past_space(end);
    return *end == ':' && (plain || strlen(key->text) == key->length) ? past_space(end + 1) : NULL;
}

static const char *past_member(const char *start, Sought *members, int depth)
{
    Key key;
    const char *value = past_key(start, &key);
    Sought *sought = value ? sought_as(members, key.text, key.length) : NULL,
           *within = sought ? sought->within : NULL;
    json_decref(key.decoded);
    forget(within);
    const char *end = value ? past_value(value, within, depth) : NULL;
    if (sought && end)
        sought->value = (Excerpt){value, (size_t)(end - value)};
    return end;
}

static const char *past_container(const char *start, Sought *members, int depth)
{
    char closing = *start == '{' ? '}' : ']';
    const char *at = past_space(start + 1);
    if (*at == closing)
        return at + 1;
    while ((at = closing == '}' ? past_member(at, members, depth) : past_value(at, NULL, depth))) {
        at = past_space(at);
        if (*at != ',')
            return *at == closing ? at + 1 : NULL;
        at = past_space(at + 1);
    }
    return NULL;
}

static const char *past_word(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static const char *past_value(const char *at, Sought *members, int depth)
{
    if (depth >= JSON_PARSER_MAX_DEPTH)
        return NULL;
    switch (*at) {
    case '{':
    case '[':
        return past_container(at, members, depth + 1);
    case '"':
        return past_string(at, &(bool){false});
    case 't':
        return past_word(at, "true");
    case 'f':
        return past_word(at, "false");
    case 'n':
        return past_word(at, "null");
    default:
        return past_number(at);
    }
}

bool skim(const char *text, size_t size, Sought *members)
{
    forget(members);
    const char *end = past_value(past_space(text), members, 0);
    bool strict = end && past_space(end) == text + size;
    if (!strict)
        forget(members);
    return strict;
}

static json_t *build(const char **at, bool *repeats_a_key);

static void build_member(json_t *object, const char **at, bool *repeats_a_key)
{
    Key key;
    *at = past_key(*at, &key);
    g_assert(*at);
    json_object_setn_new_nocheck(object, key.text, key.length, build(at, repeats_a_key));
    json_decref(key.decoded);
}

/* `*at` is a well-formed value, and moves past it. */
static json_t *build(const char **at, bool *repeats_a_key)
{
    const char *start = *at;
    if (*start != '{' && *start != '[') {
        bool plain = false;
        *at = *start == '"' ? past_string(start, &plain) : past_value(start, NULL, 0);
        g_assert(*at);
        size_t size = (size_t)(*at - start);
        return plain                            ? json_stringn_nocheck(start + 1, size - 2)
               : *start == 'n'                  ? json_null()
               : *start == 't' || *start == 'f' ? json_boolean(*start == 't')
                                                : parse_by_jansson(start, size);
    }
    json_t *container = *start == '{' ? json_object() : json_array();
    size_t count = 0;
    for (*at = past_space(start + 1); **at != '}' && **at != ']'; count++) {
        if (*start == '{')
            build_member(container, at, repeats_a_key);
        else
            json_array_append_new(container, build(at, repeats_a_key));
        *at = past_space(*at);
        *at = past_space(*at + (**at == ','));
    }
    *repeats_a_key |= *start == '{' && count != json_object_size(container);
    ++*at;
    return container;
}

json_t *excerpt_json(Excerpt value, bool *repeats_a_key)
{
    bool repeats = false;
    const char *at = value.start ? past_space(value.start) : NULL;
    json_t *json = at ? build(&at, &repeats) : NULL;
    if (repeats_a_key)
        *repeats_a_key = repeats;
    return json;
}

char *excerpt_text(Excerpt value)
{
    if (!value.start || *value.start != '"')
        return NULL;
    if (!memchr(value.start, '\\', value.size))
        return g_strndup(value.start + 1, value.size - 2);
    json_auto_t *string = parse_by_jansson(value.start, value.size);
    return g_strdup(json_string_value(string));
}

bool excerpt_is(Excerpt value, const char *literal)
{
    return value.start && value.size == strlen(literal) && memcmp(value.start, literal, value.size) == 0;
}
