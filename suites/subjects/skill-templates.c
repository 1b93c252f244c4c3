/* How a skill's templates are written. */
#include "subjects/intents.h"
#include "subjects/sentences.h"
#include "subjects/turns.h"

#define MOST_PROBES 24
#define NOT_WORDS "\\{[^}]*\\}+|<[^>]*>"
#define ABNORMAL "\\p{Lu}|[^\\p{L}\\p{M}\\p{N}\\p{Cf}\\s()\\[\\]|]"
/* Recognisers do write apostrophes and hyphens. */
#define NEVER_HEARD "[?!¿¡,;:.\"“”«»。？！]"

typedef struct {
    const char *lang, *path, *whole, *template;
    int number;
} Line;

static void check_file(Case *t, const char *label, Line line, const char *at,
                       void (*check)(Case *t, const char *label, const Line *line))
{
    line.whole = at;
    /* What is not UTF-8 is for INTENT-2/5/files-are-well-formed. */
    for (at = g_utf8_validate(at, -1, NULL) ? at : ""; *at; at += *at == '\n') {
        at += g_str_has_prefix(at, "\xEF\xBB\xBF") ? 3 : 0;
        line.template = g_strstrip((char *)text(t, "%.*s", (int)strcspn(at, "\n"), at));
        line.number++;
        at += strcspn(at, "\n");
        if (*line.template && *line.template != '#')
            check(t, label, &line);
    }
}

static void check_lines(Case *t, const char *label, const char *const *roles,
                        void (*check)(Case *t, const char *label, const Line *line))
{
    const json_t *account = loaded_subject(t), *languages = resources_of(t, account, subject_of(t));
    bool any = false;
    EACH_MEMBER (lang, files, languages) {
        EACH_MEMBER (name, paths, files) {
            if (!g_strv_contains(roles, strrchr(name, '.') ?: ""))
                continue;
            any = true;
            judge_part(t, NULL, label, NULL);
            EACH_ITEM (path, paths)
                check_file(t, label, (Line){lang, .path = field(path, "")},
                           text_of_file(t, account, field(path, "")), check);
        }
    }
    if (!any)
        absent(t, "it has no such templates");
}

static const char *short_path(const Line *line)
{
    return g_strrstr(line->path, "/locale/") + strlen("/locale/");
}

static bool reaches_it(Case *t, const char *said, const char *lang)
{
    const json_t *winner = winner_for(t, said, lang, json_at(subject_of(t), "stages"), NULL);
    return intent_in(t, subject_of(t), json_text_at(winner, "intent_name"));
}

/* Whether a plain line of the same vocabulary reaches a keyword intent by itself. */
static bool neighbour_suffices(Case *t, const Line *line)
{
    GRegex *plain = g_regex_new("^\\p{Ll}[\\p{Ll} ]*$", G_REGEX_MULTILINE, 0, NULL);
    GMatchInfo *match = NULL;
    char *found = g_regex_match(plain, line->whole, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    const char *words = text(t, "%s", found ?: ""), *name = strrchr(line->path, '/') + 1;
    g_free(found);
    g_match_info_free(match);
    g_regex_unref(plain);
    if (!*words || !g_str_has_suffix(name, ".voc"))
        return false;
    const json_t *winner = winner_for(t, words, line->lang, json_at(subject_of(t), "stages"), NULL);
    EACH_MEMBER (key, value, winner)
        if (g_str_has_suffix(key, text(t, "%.*s", (int)(strlen(name) - strlen(".voc")), name)) &&
            field_is(value, "", words))
            return true;
    return false;
}

/* What a recogniser would give, if that misses the skill and only the punctuation can be why. Else NULL. */
static const char *lost_sentence(Case *t, const Line *line)
{
    json_t *probes = notes(t, "probes");
    if (json_array_size(probes) == MOST_PROBES || strchr(line->template, '<') ||
        !(g_str_has_suffix(line->path, ".intent") || g_str_has_suffix(line->path, ".voc")))
        return NULL;
    const char *written = sentence_from(t, line->template, &(Wording){0}),
               *joined = replaced(t, NEVER_HEARD, written, ""),
               *parted = replaced(t, "(\\s|" NEVER_HEARD ")+", written, " ");
    if (g_str_equal(written, joined) || !*parted || !first_time(t, text(t, "probing %s", line->path)))
        return NULL;
    if (!json_array_size(probes))
        given_trained(t, json_at(subject_of(t), "stages"));
    json_array_append_new(probes, json_text(written));
    return !reaches_it(t, parted, line->lang) && !reaches_it(t, joined, line->lang) &&
                   (reaches_it(t, written, line->lang) || neighbour_suffices(t, line))
               ? parted
               : NULL;
}

/* Regexes are kept, since an entity file may have thousands of lines. Advice comes once for a file. */
static void check_form(Case *t, const char *label, const Line *line)
{
    static GRegex *abnormal;
    abnormal =
        abnormal ?: g_regex_new("(?:" NOT_WORDS ")(*SKIP)(*FAIL)|" ABNORMAL, G_REGEX_OPTIMIZE, 0, NULL);
    if (!g_regex_match(abnormal, line->template, 0, NULL))
        return;
    const char *lost = strpbrk(line->template, "?!,;:.\"") ? lost_sentence(t, line) : NULL;
    if (lost)
        judge_part(t, NULL, label,
                   &(Defect){text(t, "%s: \"%s\" never matches, for its punctuation", short_path(line),
                                  line->template),
                             "words alone", line->path, line->number,
                             .said = text(t, "%s \"%s\"", line->lang, lost)});
    else if (first_time(t, line->path))
        judge_part(t, NULL, label,
                   &(Defect){text(t, "%s has capitals or punctuation, first in \"%s\"", short_path(line),
                                  line->template),
                             "lower-case words alone, though engines may normalise them", line->path,
                             line->number, .advice = true});
}

SUITE("INTENT-1/2/templates-are-normalised", ANY_SKILL)
{
    loaded_subject(t);
    back_to_back(t, true);
    check_lines(t, "what is matched against speech is written as it is heard",
                NAMES(".intent", ".entity", ".voc", ".blacklist"), check_form);
}

/* The length of the group at `open` if it has one branch; else 0. One that is empty or unclosed is malformed.
 */
static int lone_branch(const char *open)
{
    int depth = 0;
    for (const char *at = open + 1; *at && (depth || *at != '|'); at++) {
        if (!depth && *at == ')')
            return at > open + 1 ? (int)(at - open) + 1 : 0;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
    return 0;
}

static void check_groups(Case *t, const char *label, const Line *line)
{
    for (const char *open = strchr(line->template, '('); open; open = strchr(open + 1, '('))
        if (lone_branch(open))
            judge_part(
                t, NULL, label,
                &(Defect){text(t, "%s: %.*s offers no choice", short_path(line), lone_branch(open), open),
                          "(one|other), [optional], or no brackets", line->path, line->number,
                          .advice = true});
}

SUITE("INTENT-1/3.2/groups-have-two-branches", ANY_SKILL)
{
    check_lines(t, "each group has two branches or more",
                NAMES(".intent", ".entity", ".voc", ".blacklist", ".dialog"), check_groups);
}
