#include "pins/text.h"

#define TAIL_LINES 30

GStrv text_match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    int count = g_regex_get_capture_count(regex) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        groups[i] = g_match_info_fetch(match, i) ?: g_strdup("");
    return groups;
}

char *text_capture(const char *pattern, const char *text)
{
    g_auto(GStrv) groups = text_match(pattern, text);
    return groups ? g_strdup(groups[1]) : NULL;
}

char *text_replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

char *text_tail(const char *output)
{
    g_autofree char *safe = text_without_logins(output);
    g_auto(GStrv) lines = g_regex_split_simple("\\s*\\n", g_strstrip(safe), G_REGEX_RAW, 0);
    unsigned count = g_strv_length(lines);
    g_autofree char *joined = g_strjoinv("\n    ", lines + (count > TAIL_LINES ? count - TAIL_LINES : 0));
    return g_strconcat("    ", joined, NULL);
}

char *text_without_logins(const char *text)
{
    return text_replace("(?i)(https?://)[^/\\s]*@", text, "\\1");
}

char *file_url(const char *absolute_path)
{
    g_autofree char *escaped = g_uri_escape_string(absolute_path, "/", FALSE);
    return g_strconcat("file://", escaped, NULL);
}
