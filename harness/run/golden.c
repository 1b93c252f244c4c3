#include "run/golden.h"

#include "base/files.h"
#include "matrix/fields.h"

#include <glob.h>

#define LARGEST_FILE ((size_t)16 << 20)
#define DEEPEST_GLOB 8

char *language_tag(const char *spelt)
{
    if (!g_regex_match_simple("^[a-z]{2,3}([-_][a-z0-9]{1,8})*\\z", spelt, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return NULL;
    g_autofree char *lower = g_ascii_strdown(spelt, -1);
    g_auto(GStrv) parts = g_strsplit_set(lower, "-_", -1);
    for (char **part = parts + 1; *part && strlen(*part) > 1; part++) {
        size_t length = strlen(*part);
        for (size_t i = 0; i < (length == 2 ? 2 : length == 4); i++)
            (*part)[i] = g_ascii_toupper((*part)[i]);
    }
    return g_strjoinv("-", parts);
}

/* As Python takes it. */
static bool is_truthy(const json_t *value)
{
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) ||
           json_array_size(value) || json_object_size(value);
}

static bool add_row(json_t *rows, const char *line, const char *path, int number, GError **error)
{
    json_error_t problem;
    json_auto_t *row = json_loads(line, 0, &problem);
    if (!row)
        return fail_input(error, "%s:%d: not valid JSON: %s", path, number, problem.text);
    for (const char *const *name = NAMES("utterance", "lang", "skill_id"); *name; name++)
        if (!json_text_at(row, *name))
            return fail_input(error, "%s:%d: \"%s\" is missing, or is no text", path, number, *name);
    g_autofree char *lang = language_tag(field(row, "lang"));
    json_t *intent = json_object_get(row, "expected_intent") ?: json_object_get(row, "intent_label") ?: json_null();
    if (!lang)
        return fail_input(error, "%s:%d: \"%s\" is no language tag", path, number, field(row, "lang"));
    if (!json_is_null(intent) && !json_is_string(intent))
        return fail_input(error, "%s:%d: the intent must be a name, or null", path, number);
    if (!is_truthy(json_object_get(row, "needs_manual")))
        json_array_append_new(rows, json_pack("{s:O, s:s, s:O, s:O, s:b, s:o, s:i}", "utterance",
                                              json_at(row, "utterance"), "lang", lang, "skill_id",
                                              json_at(row, "skill_id"), "intent", intent, "drafted",
                                              is_truthy(json_object_get(row, "machine_generated")), "file",
                                              json_text(path), "line", number));
    return true;
}

static bool add_file(json_t *rows, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, LARGEST_FILE, error),
                    *whole = g_canonicalize_filename(path, NULL);
    g_auto(GStrv) lines = text ? g_regex_split_simple("\\r\\n?|\\n", text, G_REGEX_RAW, 0) : NULL;
    for (int i = 0; lines && lines[i]; i++)
        if (*g_strstrip(lines[i]) && *lines[i] != '#' && !add_row(rows, lines[i], whole, i + 1, error))
            return false;
    return text != NULL;
}

/* glob(3) has no `**`, so that is tried as each depth in turn. */
static bool add_matches(json_t *paths, const char *pattern)
{
    g_auto(GStrv) halves = g_strsplit(pattern, "**/", 2);
    g_autoptr(GString) steps = g_string_new(NULL);
    bool any = false;
    for (int depth = 0; halves[0] && depth <= (halves[1] ? DEEPEST_GLOB : 0);
         depth++, g_string_append(steps, "*/")) {
        g_autofree char *plain = g_strconcat(halves[0], steps->str, halves[1], NULL);
        glob_t found = {0};
        any |= glob(plain, 0, NULL, &found) == 0;
        for (size_t i = 0; i < found.gl_pathc; i++)
            json_object_set_new_nocheck(paths, found.gl_pathv[i], json_true());
        globfree(&found);
    }
    return any;
}

static json_t *rows_of_files(json_t *paths, GError **error)
{
    json_auto_t *rows = json_array();
    EACH_MEMBER (path, mark, paths)
        if (!add_file(rows, path, error))
            return NULL;
    return json_incref(rows);
}

json_t *golden_read(const char *const *patterns, GError **error)
{
    json_auto_t *paths = json_object();
    for (; *patterns; patterns++) {
        if (g_file_test(*patterns, G_FILE_TEST_EXISTS)) {
            json_object_set_new_nocheck(paths, *patterns, json_true());
        } else if (!add_matches(paths, *patterns)) {
            fail_input(error, "--golden %s names no file", *patterns);
            return NULL;
        }
    }
    json_auto_t *rows = rows_of_files(paths, error);
    return rows && (json_array_size(rows) || fail_input(error, "--golden names no row that can be run"))
               ? json_incref(rows)
               : NULL;
}

json_t *golden_of_checkout(const char *folder, GError **error)
{
    g_autoptr(GRegex) special = g_regex_new("[][*?\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace(special, folder, -1, 0, "\\\\\\0", 0, NULL);
    g_autofree char *pattern = g_strconcat(plain, "/test*/end2end/golden_utterances*.jsonl", NULL);
    json_auto_t *paths = json_object();
    add_matches(paths, pattern);
    return rows_of_files(paths, error);
}
