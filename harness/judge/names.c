/* A case's own names, and the way back from a value to its name. */
#include "judge/case.h"

#include "matrix/fields.h"

#include <string.h>

#define STEM_LETTERS 9
#define ACCENT "é"
#define WORD_LEAD "z" ACCENT "bu"
#define ID_LEAD "Z" ACCENT "-"

/* Values are awkward as far as the specs allow, and alike, so that a careless comparison confuses two. */
typedef struct {
    const char *prefix; /* of the name */
    const char *lead;   /* of the value */
    const char *joint;  /* between an id's nonce and its name; NULL for a word */
} NameKind;

static const NameKind kinds[] = {
    {"word", WORD_LEAD, NULL}, {"plain", "", NULL}, /* for a slot's, a file's or a topic's name */
    {"skill", "", "."},                             /* part of topics, which are ASCII */
    {"session", ID_LEAD, "."},                      /* opaque */
    {"peer", ID_LEAD, "."},                         /* opaque */
    {"id_site", ID_LEAD, "."},                      /* opaque */
    {"id", "", "-"},                                /* may be a pipeline's, which has no dot */
};

static const NameKind *kind_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(name, kinds[i].prefix))
            return &kinds[i];
    return NULL;
}

bool name_is_invented(const char *name)
{
    return kind_of(name) != NULL;
}

bool name_is_word(const char *name)
{
    return kind_of(name) && !kind_of(name)->joint;
}

bool holds_accented_name(const char *text)
{
    return strstr(text, WORD_LEAD) || strstr(text, ID_LEAD NONCE_PREFIX);
}

static json_t *invent_word(const NameKind *kind)
{
    char stem[STEM_LETTERS + 1] = "";
    for (size_t i = 0; i < STEM_LETTERS; i++) {
        const char *letters = i % 2 ? "aeiou" : "bdfgkmpvz";
        stem[i] = letters[g_random_int_range(0, (int)strlen(letters))];
    }
    return json_sprintf("%s%s", kind->lead, stem);
}

/* The name comes last, so $skill is the beginning of $skill2. $skill_a and $skill_b differ only in case, and
 * $skill_b is the beginning of $skill_c. They sort as their names do. */
static json_t *invent_id(Case *t, const NameKind *kind, const char *name)
{
    static const char *const endings[][2] = {{"_a", "_A"}, {"_b", "_a"}, {"_c", "_a_c"}};
    const char *rest = name + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i][0]))
            rest = text(t, "%.*s%s", (int)strlen(name) - 3, name + 1, endings[i][1]);
    return json_sprintf("%s%s%s%c%s", kind->lead, t->nonce, kind->joint, g_ascii_toupper(*name), rest);
}

const json_t *case_look_up(const char *name, void *data)
{
    Case *t = data;
    if (json_object_get(t->names, name))
        return json_object_get(t->names, name);
    const NameKind *kind = kind_of(name);
    if (!kind)
        return t->target->look_up(name, t->target->stack);
    json_t *invented = kind->joint ? invent_id(t, kind, name) : invent_word(kind);
    json_object_set_new(t->names, name, invented);
    json_object_set(t->invented, name, invented);
    return invented;
}

/* The part of an invented value that no escaping changes. */
static const char *stem_of(const char *name, const json_t *value)
{
    return json_string_value(value) + strlen(kind_of(name)->lead);
}

/* The invented id whose stem the text begins with: the longest, as one may be the beginning of another. */
static const char *id_at(Case *t, const char *text)
{
    const char *found = NULL;
    size_t longest = 0;
    EACH_MEMBER (name, value, t->invented) {
        const char *stem = stem_of(name, value);
        if (!name_is_word(name) && strlen(stem) > longest && g_str_has_prefix(text, stem)) {
            found = name;
            longest = strlen(stem);
        }
    }
    return found;
}

/* Adds to `marked` each invented name whose value is in the text. */
static void mark_names(Case *t, json_t *marked, const char *text)
{
    EACH_MEMBER (name, value, t->invented)
        if (name_is_word(name) && !json_object_get(marked, name) && strcasestr(text, stem_of(name, value)))
            json_object_set_new(marked, name, json_true());
    for (const char *at = text; (at = strstr(at, t->nonce)); at++)
        if (id_at(t, at))
            json_object_set_new(marked, id_at(t, at), json_true());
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

/* As JSON, Python and URLs write the accent of a lead, however often they are nested. */
static GRegex *escaped_accent;

static void compile_regexes(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fleeting); i++)
        fleeting[i].regex = g_regex_new(fleeting[i].source, 0, 0, NULL);
    escaped_accent =
        g_regex_new("(?<=z)(\\\\+u00e9|\\\\+xe9|\\\\+xc3\\\\+xa9|%c3%a9)(?=bu|-" NONCE_PREFIX ")",
                    G_REGEX_CASELESS, 0, NULL);
}

/* A word that has lost its accent or changed its case keeps what became of its lead: "zebu<rest of $word>".
 */
static void replace_words(Case *t, GString *seen)
{
    EACH_MEMBER (name, value, t->names)
        if (name_is_word(name) && json_is_string(value) && strstr(seen->str, json_string_value(value)))
            g_string_replace(seen, json_string_value(value), text(t, "$%s", name), 0);
    EACH_MEMBER (name, value, t->invented)
        if (name_is_word(name) && strstr(seen->str, stem_of(name, value)))
            g_string_replace(seen, stem_of(name, value), text(t, "<rest of $%s>", name), 0);
}

static void replace_ids(Case *t, GString *seen)
{
    for (const char *at; (at = strstr(seen->str, t->nonce));) {
        const char *name = id_at(t, at), *value = json_string_value(json_object_get(t->invented, name));
        size_t start = (size_t)(at - seen->str), lead = name ? strlen(kind_of(name)->lead) : 0;
        bool whole = name && start >= lead && g_str_has_prefix(at - lead, value);
        start -= whole ? lead : 0;
        g_string_erase(seen, (gssize)start, (gssize)strlen(whole ? value : t->nonce));
        g_string_insert(seen, (gssize)start, text(t, "$%s", whole ? name : "nonce"));
    }
}

const char *without_nonces(Case *t, const char *seen)
{
    static pthread_once_t compiled = PTHREAD_ONCE_INIT;
    pthread_once(&compiled, compile_regexes);
    GString *result = g_string_new(json_string_value(case_own_json(t, json_text(seen))));
    if (strpbrk(result->str, "\\%"))
        replace_all(result, escaped_accent, ACCENT);
    replace_words(t, result);
    g_string_replace(result, t->target->home, "$home", 0);
    bool has_nonce = strstr(result->str, NONCE_PREFIX);
    replace_ids(t, result);
    for (size_t i = 0; (has_nonce || strpbrk(result->str, G_CSET_DIGITS)) && i < G_N_ELEMENTS(fleeting); i++)
        replace_all(result, fleeting[i].regex, fleeting[i].name);
    return case_own(t, g_string_free(result, false), g_free);
}
