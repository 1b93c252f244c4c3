#include "subjects/sentences.h"

#define ANY_THING "chocolate"
#define DEEPEST 32

/* By a slot's type, or else its name. */
static const char *const plausible[][2] = {
    {"location|city|place|country|timezone", "tokyo"},
    {"year", "2030"},
    {"duration|delay|countdown|timeframe", "5 minutes"},
    {"(^|_)time$", "7 am"},
    {"weekday", "monday"},
    {"date|(^|_)day$|^start$|^end$|when", "tomorrow"},
    {"upper|max", "9"},
    {"number|amount|count|level|percent|offset|priority|lower|^min|faces|days|index|^n$|^num", "3"},
    {"colou?r", "red"},
    {"^(person|who|user|contact)", "alice"},
    {"movie|film", "casablanca"},
    {"lang", "french"},
};

static const char *suggested(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(plausible); i++)
        if (g_regex_match_simple(plausible[i][0], name, G_REGEX_CASELESS, 0))
            return plausible[i][1];
    return NULL;
}

static const char *value_for(Case *t, const char *slot, const Wording *wording)
{
    const char *name = strchr(slot, ':') ? strchr(slot, ':') + 1 : slot;
    const char *type = json_string_value(json_object_get(wording->types, name));
    const char *guess = g_strcmp0(type, "date") == 0 ? suggested(name) ?: suggested(type) : suggested(type) ?: suggested(slot);
    const json_t *values = json_object_get(wording->entities, name);
    if (!json_array_size(values) || (guess && wording->by_name))
        return guess ?: ANY_THING;
    return sentence_from(t, field(json_array_get(values, wording->variant % json_array_size(values)), ""),
                         &(Wording){0});
}

bool template_has_slot(Case *t, const char *template, const char *slot)
{
    return strstr(template, text(t, "{%s}", slot)) || strstr(template, text(t, ":%s}", slot));
}

/* Up to the `|` or closing bracket that is not inside another. */
static size_t branch_length(const char *at)
{
    size_t length = 0;
    for (int depth = 0; at[length] && (depth || !strchr("|)]", at[length])); length++)
        depth += (strchr("([", at[length]) != NULL) - (strchr(")]", at[length]) != NULL);
    return length;
}

static const char *choose(Case *t, const json_t *branches, const Wording *wording, unsigned turn)
{
    size_t count = json_array_size(branches);
    for (size_t i = 0; i < count; i++) {
        const char *branch = field(json_array_get(branches, (turn + i) % count), "");
        if (wording->slot ? template_has_slot(t, branch, wording->slot) : !strchr(branch, '{'))
            return branch;
    }
    return field(json_array_get(branches, turn % count), "");
}

/* Of the group that starts at `*at`, which moves past it. */
static const json_t *branches_of(Case *t, const char **at)
{
    json_t *branches = parse(t, **at == '[' ? J([""]) : "[]");
    do {
        size_t length = branch_length(++*at);
        json_array_append_new(branches, json_text(text(t, "%.*s", (int)length, *at)));
        *at += length;
    } while (**at == '|');
    *at += **at != '\0';
    return branches;
}

static const char *spell_out(Case *t, const char *at, const Wording *wording, int depth)
{
    const char *words = "";
    for (unsigned group = 0; *at;) {
        size_t plain = strcspn(at, "([{#");
        const char *piece = text(t, "%.*s", (int)plain, at);
        if (plain) {
            at += plain;
        } else if (*at == '#') { /* a digit, to padatious */
            piece = "3";
            at++;
        } else if (*at == '{') {
            at += strspn(at, "{ ");
            piece = value_for(t, text(t, "%.*s", (int)strcspn(at, "} "), at), wording);
            at += strcspn(at, "}");
            at += strspn(at, "}");
        } else {
            const char *branch = choose(t, branches_of(t, &at), wording, wording->variant * ++group);
            piece = depth < DEEPEST ? spell_out(t, branch, wording, depth + 1) : "";
        }
        words = text(t, "%s%s", words, piece);
    }
    return words;
}

const char *replaced(Case *t, const char *regex, const char *whole, const char *with)
{
    g_autoptr(GRegex) wanted = g_regex_new(regex, 0, 0, NULL);
    g_autofree char *result = g_regex_replace_literal(wanted, whole, -1, 0, with, 0, NULL);
    return text(t, "%s", g_strstrip(result));
}

const char *sentence_from(Case *t, const char *template, const Wording *wording)
{
    const char *sentence = spell_out(t, text(t, "(%s)", template), wording, 0);
    g_autofree char *lower = g_utf8_strdown(sentence, -1);
    return replaced(t, "\\s+", lower, " ");
}

const json_t *slots_of_templates(Case *t, const json_t *templates)
{
    json_t *slots = parse(t, "[]");
    EACH_ITEM (template, templates) {
        for (const char *at = field(template, ""); (at = strchr(at, '{'));) {
            at += strspn(at, "{ ");
            const char *inside = text(t, "%.*s", (int)strcspn(at, "} "), at),
                       *name = strchr(inside, ':') ? strchr(inside, ':') + 1 : inside;
            if (!has_text(slots, name))
                json_array_append_new(slots, json_text(name));
        }
    }
    return slots;
}

const char *sentence_from_example(Case *t, const char *example)
{
    const char *filled = replaced(t, "_{2,}|\\.{3}|…|\\{[^}]*\\}|<[^>]*>", example, " " ANY_THING " ");
    return sentence_from(t, replaced(t, "[?!¿¡,;\"“”«»()\\[\\]{}|#。？！]|\\.(?!\\d)|:(?!\\d)", filled, " "),
                         &(Wording){0});
}
