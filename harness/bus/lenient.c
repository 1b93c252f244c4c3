#include "bus/lenient.h"

#include <string.h>

#define FLAGS (JSON_DECODE_ANY | JSON_ALLOW_NUL)

/* Strings are matched whole, so that nothing inside one is taken for a number. */
#define TOKENS "\"(?:[^\"\\\\]++|\\\\.)*+\"|NaN|-?Infinity|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?"

/* Keeps a surrogate pair, and any other escape but a lone surrogate or a NUL. */
#define UNHELD_ESCAPES "(?i)\\\\(?:ud[89ab]..\\\\ud[c-f]..|[^u])(*SKIP)(*F)|\\\\u(?:d[89a-f][0-9a-f]{2}|0000)"

static gboolean adapt_token(const GMatchInfo *match, GString *out, void *reading)
{
    g_autofree char *token = g_match_info_fetch(match, 0);
    json_auto_t *value = json_loads(token, JSON_DECODE_ANY, NULL);
    if (value) {
        g_string_append(out, token);
    } else if (*token == '"') {
        g_autoptr(GRegex) unheld = g_regex_new(UNHELD_ESCAPES, 0, 0, NULL);
        g_autofree char *held = g_regex_replace_literal(unheld, token, -1, 0, "\uFFFD", 0, NULL);
        g_string_append(out, held ?: token);
    } else {
        g_string_append_printf(out, "\"%s\"", token);
        if (!strpbrk(token, G_CSET_DIGITS))
            *(Reading *)reading = READING_NOT_JSON;
    }
    return false;
}

json_t *read_leniently(const char *raw, size_t size, Reading *reading)
{
    /* jansson skips a NUL that follows a number. */
    json_t *value = memchr(raw, '\0', size) ? NULL : json_loadb(raw, size, FLAGS, NULL);
    *reading = value                                  ? READING_EXACT
               : g_utf8_validate_len(raw, size, NULL) ? READING_ADAPTED
                                                      : READING_NOT_JSON;
    if (value)
        return value;
    g_autofree char *text = g_utf8_make_valid(raw, (gssize)size);
    g_autoptr(GRegex) tokens = g_regex_new(TOKENS, 0, 0, NULL);
    g_autofree char *adapted = g_regex_replace_eval(tokens, text, -1, 0, 0, adapt_token, reading, NULL);
    if (!(value = json_loads(adapted, FLAGS, NULL)))
        *reading = READING_NOT_JSON;
    return value;
}
