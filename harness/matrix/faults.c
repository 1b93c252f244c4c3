#include "matrix/faults.h"

#include "matrix/fields.h"

/* A separator counts only outside a JSON string. */
#define SEPARATOR "\"(?:[^\"\\\\]|\\\\.)*+\"(*SKIP)(*F)|; | \\| "
#define TOPICS "^([\\w.$:*-]+(?:, [\\w.$:*-]+)*): (.*)$"
#define SELECTED_TOPICS "^(?:no )?((?:call )?(?=[a-zA-Z*])[^ {]*[._][^ {]*?):?(?: |$)"
#define FIELDS "^((?:has unwanted|lacks) )([\\w.-]+(?:, [\\w.-]+)+)$"

static GStrv groups_of(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

static void add_fault(json_t *faults, const char *topic, const char *verb, const char *rest)
{
    g_autofree char *fault = g_strconcat(topic ?: "", topic ? ": " : "", verb, rest, NULL);
    if (!has_text(faults, fault))
        json_array_append_new(faults, json_text(fault));
}

static void add_piece(json_t *faults, const char *topic, const char *piece)
{
    g_auto(GStrv) listed = groups_of(FIELDS, piece);
    g_auto(GStrv) names = listed ? g_strsplit(listed[2], ", ", -1) : NULL;
    for (char **name = names; name && *name; name++)
        add_fault(faults, topic, listed[1], *name);
    if (!listed)
        add_fault(faults, topic, "", piece);
}

json_t *faults_in(const char *seen)
{
    if (!strpbrk(seen, ";|,"))
        return json_pack("[o]", json_text(seen));
    json_t *faults = json_array();
    g_auto(GStrv) pieces = g_regex_split_simple(SEPARATOR, seen, G_REGEX_RAW, 0);
    g_auto(GStrv) topics = NULL; /* which hold until others are named */
    for (char **piece = pieces; *piece; piece++) {
        g_auto(GStrv) parts = groups_of(TOPICS, *piece);
        if (parts) {
            g_strfreev(topics);
            topics = g_strsplit(parts[1], ", ", -1);
        }
        for (char **topic = topics; topic && *topic && !faults_left_unnamed(*piece); topic++)
            add_piece(faults, *topic, parts ? parts[2] : *piece);
        if (!topics || faults_left_unnamed(*piece))
            add_piece(faults, NULL, *piece);
    }
    return faults;
}

void faults_split(json_t *findings)
{
    json_auto_t *whole = json_copy(findings);
    json_array_clear(findings);
    EACH_ITEM (finding, whole) {
        json_auto_t *faults = faults_in(field(finding, "seen"));
        EACH_ITEM (fault, faults) {
            json_t *own = json_copy(finding);
            json_object_set(own, "seen", fault);
            json_array_append_new(findings, own);
        }
    }
}

char *fault_subject(const char *seen)
{
    g_auto(GStrv) of_field = groups_of("^((?:\\S+: )?[\\w.$:*-]+) is ", seen);
    if (of_field)
        return g_strdup(of_field[1]);
    bool listed = g_regex_match_simple("(^|[: ])(has unwanted|lacks) |^[\\w.-]+/\\S", seen, G_REGEX_RAW, 0);
    return listed ? g_strdup(seen) : NULL;
}

char *fault_cause(const json_t *fault)
{
    const char *seen = field(fault, "seen"), *expected = field(fault, "expected");
    g_autofree char *subject = fault_subject(seen);
    if (subject || json_is_true(json_object_get(fault, "fatal")))
        return g_strdup(seen);
    json_auto_t *pattern = json_loads(expected, 0, NULL);
    g_auto(GStrv) selected = groups_of(SELECTED_TOPICS, expected);
    const char *topics = selected && !field_is(fault, "label", expected) ? selected[1] : NULL;
    return g_strdup_printf("%s: %s", json_text_at(pattern, "type") ?: topics ?: field(fault, "label"), seen);
}

int faults_left_unnamed(const char *seen)
{
    g_auto(GStrv) parts = g_str_has_prefix(seen, "and ") ? groups_of("^and (\\d{1,6}) more$", seen) : NULL;
    return parts ? (int)g_ascii_strtoll(parts[1], NULL, 10) : 0;
}
