/* Real traffic is private. */
#include "monitor/private.h"

#include <string.h>

#define LONGEST_TEXT 4000
#define MASK "***"
#define SECRET \
    "(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|credentials?|auth(?:orization)?|cookie|pin|psk)"

typedef struct {
    GRegex *name, *inline_secret;
} Masks;

static json_t *masked_string(const Masks *masks, const char *text)
{
    g_autofree char *plain = g_regex_replace_literal(masks->inline_secret, text, -1, 0, MASK, 0, NULL);
    return json_text(plain ?: MASK);
}

static json_t *masked(const Masks *masks, const json_t *value)
{
    if (json_is_string(value))
        return masked_string(masks, json_string_value(value));
    json_t *copy = json_is_array(value)    ? json_array()
                   : json_is_object(value) ? json_object()
                                           : json_deep_copy(value);
    EACH_ITEM (item, value)
        json_array_append_new(copy, masked(masks, item));
    EACH_MEMBER (key, member, value)
        json_object_set_new(copy, key,
                            g_regex_match(masks->name, key, 0, NULL) && !json_is_null(member)
                                ? json_string(MASK)
                                : masked(masks, member));
    return copy;
}

char *masked_text(const json_t *frame)
{
    g_autoptr(GRegex) name = g_regex_new("(?i)" SECRET "s?(?![a-z])|token|secret|passw", 0, 0, NULL);
    /* In an address, a header, a command line, an utterance, or JSON that is itself text. */
    g_autoptr(GRegex) inline_secret = g_regex_new(
        "(?i)://\\K[^/\\s@]+(?=@)|\\b(?:bearer|basic) \\K[\\w.~+/=-]{8,}|" SECRET
        "s?[\"']?\\s*[=:]\\s*[\"']?(?:bearer |basic )?\\K[^\\s&\"',;]+|"
        "\\b(?:password|passphrase|token|api key|pin)(?: is| to)? \\K.+|\\b(?:sk|pk|ghp|gho|hf|xox[a-z])[-_][\\w-]{12,}|\\beyJ[\\w-]{8,}\\.[\\w.-]+",
        0, 0, NULL);
    json_auto_t *copy = masked(&(Masks){name, inline_secret}, frame);
    g_autofree char *line = json_line(copy);
    return strlen(line) > LONGEST_TEXT ? g_strdup_printf("%.*s…", LONGEST_TEXT, line)
                                       : g_steal_pointer(&line);
}

char *masked_words(const char *text)
{
    json_auto_t *words = json_text(text);
    g_autofree char *line = masked_text(words);
    json_auto_t *plain = json_loads(line, JSON_DECODE_ANY, NULL);
    return g_strdup(json_string_value(plain) ?: line); /* which is no JSON once it is cut */
}

char *without_values(const char *differences)
{
    static const char *const kinds[][2] = {
        {" is \\K\\[(?:\"(?:[^\"\\\\]|\\\\.)*+\"|[^]])++\\]| is \\Ka (?:long list|list of \\d+)",
         "another list"},
        {" is \\K\"(?:[^\"\\\\]|\\\\.)++\"| is \\Ka long string", "another string"},
        {" is \\K-?\\d[\\d.e+-]*", "another number"},
        {"\\.\\K\\d+(?=[. ])", "N"},
    };
    char *plain = g_strdup(differences);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GRegex) kind = g_regex_new(kinds[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *earlier = plain;
        plain = g_regex_replace_literal(kind, earlier, -1, 0, kinds[i][1], 0, NULL) ?: g_strdup("it differs");
    }
    return plain;
}
