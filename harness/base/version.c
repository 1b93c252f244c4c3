#include "base/version.h"

#include <glib.h>
#include <string.h>

#define MAX_RELEASE_PARTS 16

enum {
    EPOCH = 1,
    RELEASE,
    PRE_KIND,
    PRE_NUMBER,
    POST,
    DEV,
    LOCAL
};
enum {
    BEFORE_ALPHA,
    ALPHA,
    BETA,
    CANDIDATE,
    FINAL
};

/* The fields of `order` are compared one by one: epoch, release, kind of pre-release, its number, post, dev.
 */
typedef struct {
    gint64 order[1 + MAX_RELEASE_PARTS + 4];
    unsigned release_parts;
    char local[128];
} Version;

static const GRegex *grammar(void)
{
    static GRegex *regex;
    if (g_once_init_enter(&regex))
        g_once_init_leave(&regex, g_regex_new("^\\s*v?(?:([0-9]+)!)?([0-9]+(?:\\.[0-9]+){0,15})"
                                              "(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?([0-9]*))?"
                                              "(-[0-9]+|[-_.]?(?:post|rev|r)[-_.]?[0-9]*)?"
                                              "([-_.]?dev[-_.]?[0-9]*)?"
                                              "(?:\\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?\\s*$",
                                              G_REGEX_RAW, 0, NULL));
    return regex;
}

static gint64 number_in(const char *text)
{
    return g_ascii_strtoll(text + strcspn(text, "0123456789"), NULL, 10);
}

static bool parse(const char *text, Version *version)
{
    g_autofree char *lower = g_ascii_strdown(text ? text : "", -1);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(grammar(), lower, 0, &match))
        return false;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    const char *part[LOCAL + 1];
    for (unsigned i = 0; i <= LOCAL; i++)
        part[i] = i < g_strv_length(groups) ? groups[i] : "";

    g_auto(GStrv) release = g_strsplit(part[RELEASE], ".", -1);
    *version = (Version){.order = {number_in(part[EPOCH])}, .release_parts = g_strv_length(release)};
    for (unsigned i = 0; release[i]; i++)
        version->order[1 + i] = number_in(release[i]);

    gint64 *suffix = &version->order[1 + MAX_RELEASE_PARTS];
    char kind = *part[PRE_KIND];
    if (kind)
        suffix[0] = kind == 'a' ? ALPHA : kind == 'b' ? BETA : CANDIDATE;
    else
        suffix[0] = *part[DEV] && !*part[POST] ? BEFORE_ALPHA : FINAL;
    suffix[1] = number_in(part[PRE_NUMBER]);
    suffix[2] = *part[POST] ? number_in(part[POST]) : -1;
    suffix[3] = *part[DEV] ? number_in(part[DEV]) : G_MAXINT64;
    g_strlcpy(version->local, part[LOCAL], sizeof version->local);
    return true;
}

static int compare_fields(const Version *a, const Version *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a->order[i] != b->order[i])
            return a->order[i] < b->order[i] ? -1 : 1;
    return 0;
}

/* Part by part; numbers sort by value, and after words. */
static int compare_local(const char *a, const char *b)
{
    g_auto(GStrv) left = g_strsplit_set(a, "-_.", -1);
    g_auto(GStrv) right = g_strsplit_set(b, "-_.", -1);
    for (size_t i = 0; left[i] && right[i]; i++) {
        gint64 x = -1, y = -1;
        g_ascii_string_to_signed(left[i], 10, 0, G_MAXINT64, &x, NULL);
        g_ascii_string_to_signed(right[i], 10, 0, G_MAXINT64, &y, NULL);
        int order = x < 0 && y < 0 ? strcmp(left[i], right[i]) : (x > y) - (x < y);
        if (order)
            return order;
    }
    return (int)g_strv_length(left) - (int)g_strv_length(right);
}

bool version_valid(const char *version)
{
    return parse(version, &(Version){0});
}

int version_compare(const char *a, const char *b)
{
    Version left, right;
    bool left_valid = parse(a, &left), right_valid = parse(b, &right);
    if (!left_valid || !right_valid)
        return left_valid == right_valid ? g_strcmp0(a, b) : left_valid - right_valid;
    int order = compare_fields(&left, &right, G_N_ELEMENTS(left.order));
    return order ? order : compare_local(left.local, right.local);
}

static bool clause_holds(const Version *version, char *clause, bool *holds)
{
    size_t length = strspn(clause, "<>=!~");
    g_autofree char *relation = g_strndup(clause, length);
    bool equality = g_str_equal(relation, "==") || g_str_equal(relation, "===");
    bool inequality = g_str_equal(relation, "!=");
    bool wildcard = (equality || inequality) && g_str_has_suffix(clause, ".*");
    if (wildcard)
        clause[strlen(clause) - 2] = '\0';
    Version bound;
    if (!parse(clause + length, &bound))
        return false;

    int order =
        compare_fields(version, &bound, wildcard ? 1 + bound.release_parts : G_N_ELEMENTS(bound.order));
    if (!order && *bound.local)
        order = compare_local(version->local, bound.local);
    if (equality || inequality)
        *holds = (order == 0) == equality;
    else if (g_str_equal(relation, "~=") && bound.release_parts > 1)
        *holds = order >= 0 && compare_fields(version, &bound, bound.release_parts) == 0;
    else if (g_strv_contains((const char *[]){"<", "<=", ">", ">=", NULL}, relation))
        *holds = order ? (order < 0) == (*relation == '<') : length == 2;
    else
        return false;
    return true;
}

bool version_satisfies(const char *version, const char *specifiers, bool *satisfied)
{
    Version parsed = {0};
    *satisfied = parse(version, &parsed);
    g_auto(GStrv) clauses = g_strsplit(specifiers, ",", -1);
    for (char **clause = clauses; *clause; clause++) {
        bool holds;
        if (!clause_holds(&parsed, g_strstrip(*clause), &holds))
            return *satisfied = false;
        *satisfied &= holds;
    }
    return true;
}
