#include "sandbox/refusals.h"

#include "sandbox/grant.h"

#include <string.h>

/* In a view, a closed path is simply not there, and a program may say so in its own words. */
#define COMPLAINT \
    "(?i)permission denied|no such file|not found|not exist|can(?:not|'t) (?:open|find|read)|missing"
#define PATH "(?|'(/[^']+)'|\"(/[^\"]+)\"|`(/[^`]+)`|(?<![\\w:/.])(/[^\\s'\"`:,;)\\]]*[^\\s'\"`:,;)\\].]))"

static char *closed_path_in(const char *line, const GRegex *paths, const json_t *open)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(paths, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        if (g_file_test(path, G_FILE_TEST_EXISTS) &&
            !g_regex_match_simple("^/($|proc/|dev/|tmp/ovos-conform-run-)", path, G_REGEX_RAW, 0) &&
            !paths_cover(open, path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *refusal_in(const char *text, const json_t *open, const char *who)
{
    static GRegex *complaints, *paths;
    complaints = complaints ?: g_regex_new(COMPLAINT, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    paths = paths ?: g_regex_new(PATH, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *path = strchr(*line, '/') && g_regex_match(complaints, *line, 0, NULL)
                                    ? closed_path_in(*line, paths, open)
                                    : NULL;
        if (path)
            return g_strdup_printf(
                "The sandbox kept %s from %s; `--allow-read PATH` opens a path for reading", who, path);
    }
    return NULL;
}
