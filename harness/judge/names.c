/* A case's own names, and the way back from a value to its name. */
#include "judge/case.h"

#include "matrix/fields.h"

#include <string.h>

static json_t *invent_word(void)
{
    char word[10] = "";
    for (size_t i = 0; i < sizeof word - 1; i++) {
        const char *letters = i % 2 ? "aeiou" : "bdfgkmpvz";
        word[i] = letters[g_random_int_range(0, (int)strlen(letters))];
    }
    return json_string(word);
}

bool name_is_invented(const char *name)
{
    for (const char *const *kind = (const char *const[]){"word", "skill", "session", "peer", "id", NULL};
         *kind; kind++)
        if (g_str_has_prefix(name, *kind))
            return true;
    return false;
}

const json_t *case_look_up(const char *name, void *data)
{
    Case *t = data;
    if (json_object_get(t->names, name))
        return json_object_get(t->names, name);
    json_t *invented = g_str_has_prefix(name, "word") ? invent_word() : NULL;
    if (!invented && name_is_invented(name))
        invented = json_sprintf("%s-%s", name, t->nonce);
    if (!invented)
        return t->target->look_up(name, t->target->stack);
    json_object_set_new(t->names, name, invented);
    json_object_set(t->invented, name, invented);
    return invented;
}

/* Adds to `marked` each invented name whose value is in the text. */
static void mark_names(Case *t, json_t *marked, const char *text)
{
    EACH_MEMBER (name, value, t->invented)
        if (!json_object_get(marked, name) && strcasestr(text, json_string_value(value)))
            json_object_set_new(marked, name, json_true());
}

void note_names_sent(Case *t, const char *stimulus)
{
    mark_names(t, t->names_sent, stimulus);
}

void note_names_sought(Case *t, const char *selector)
{
    mark_names(t, t->names_sought, selector);
}

const char *name_sought_but_never_sent(Case *t)
{
    EACH_MEMBER (name, sought, t->names_sought)
        if (!json_object_get(t->names_sent, name))
            return name;
    return NULL;
}

void let(Case *t, const char *name, const json_t *value)
{
    json_object_set_new(t->names, name, json_deep_copy(value) ?: json_null());
}

bool first_time(Case *t, const char *what)
{
    const char *key = text(t, " %s", what); /* no template can name it */
    bool first = !json_object_get(t->names, key);
    json_object_set_new(t->names, key, json_true());
    return first;
}

json_t *notes(Case *t, const char *what)
{
    return list_at(t->names, text(t, " notes of %s", what));
}

bool names_another_case(Case *t, const char *text)
{
    return !strstr(text, t->nonce) && g_regex_match_simple(NONCE_REGEX, text, G_REGEX_RAW, 0);
}

static void replace_all(GString *seen, const GRegex *regex, const char *replacement)
{
    g_autofree char *replaced = g_regex_replace_literal(regex, seen->str, -1, 0, replacement, 0, NULL);
    g_string_assign(seen, replaced);
}

/* What differs from run to run in any case. */
static struct {
    const char *source, *name;
    GRegex *regex;
} fleeting[] = {
    {NONCE_REGEX, "<another case>", NULL},
    {"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", "<uuid>", NULL},
    {"\\b[12][0-9]{9}(\\.[0-9]+)?\\b", "<time>", NULL},
    {"\\b0x[0-9a-f]{8,}", "<address>", NULL},
};

static void compile_fleeting(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fleeting); i++)
        fleeting[i].regex = g_regex_new(fleeting[i].source, 0, 0, NULL);
}

static void replace_name(Case *t, GString *seen, const char *name, const char *value)
{
    if (!value || !strstr(seen->str, value) || !g_str_equal(value, text(t, "%s-%s", name, t->nonce)))
        return;
    g_autoptr(GRegex) whole_word = g_regex_new(text(t, "(?<![a-z0-9])%s", value), 0, 0, NULL);
    replace_all(seen, whole_word, text(t, "$%s", name));
}

const char *without_nonces(Case *t, const char *seen)
{
    GString *result = g_string_new(json_string_value(case_own_json(t, json_text(seen))));
    const char *name;
    json_t *value;
    json_object_foreach (t->names, name, value)
        if (g_str_has_prefix(name, "word") && json_is_string(value) &&
            strstr(result->str, json_string_value(value)))
            g_string_replace(result, json_string_value(value), text(t, "$%s", name), 0);
    g_string_replace(result, t->target->home, "$home", 0);
    bool has_nonce = strstr(result->str, NONCE_PREFIX);
    if (has_nonce) {
        json_object_foreach (t->names, name, value)
            replace_name(t, result, name, json_string_value(value));
        g_string_replace(result, t->nonce, "$nonce", 0);
    }
    static pthread_once_t compiled = PTHREAD_ONCE_INIT;
    pthread_once(&compiled, compile_fleeting);
    for (size_t i = 0; (has_nonce || strpbrk(result->str, G_CSET_DIGITS)) && i < G_N_ELEMENTS(fleeting); i++)
        replace_all(result, fleeting[i].regex, fleeting[i].name);
    return case_own(t, g_string_free(result, false), g_free);
}
