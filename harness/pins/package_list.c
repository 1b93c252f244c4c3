#include "pins/package_list.h"

#include "base/files.h"
#include "pins/text.h"

#include <string.h>

#define MOST_FILES 100

#define CHATTER "^(Using C?Python .*|(WARNING|DEPRECATION|warning): .*|\\[notice\\].*)$"
#define INCLUDE "^(?|-([rc])\\s*|--(r)equirement[=\\s]+|--(c)onstraint[=\\s]+)(.+)$"
#define OPTION                                                                                           \
    "^(-[if]|--(?:pre|index-url|extra-index-url|no-index|find-links|trusted-host|no-binary|only-binary|" \
    "prefer-binary|require-hashes|use-feature)(?![\\w-]))"
/* Its groups are the name, if the line has one, and the place. */
#define ELSEWHERE                                                                                              \
    "^(?:(?:-e|--editable)[=\\s]\\s*)?(?:([\\w.-]+)\\s*(?:\\[.*?\\])?\\s*@\\s*)?((?:(?:file|https?)://|[./~]|" \
    "[A-Za-z]:\\\\).*?)(?:\\s+(?:;|--hash|\\\\$).*)?$"
#define ARCHIVE \
    "/([\\w.-]+?)-(\\d[\\w.!]*?)(?:(?:\\+|%2B)[\\w.]+)?(?:-[^/]*\\.whl|\\.tar\\.gz|\\.zip)(?:[#?].*)?$"
#define EDITABLE_NOTE "^# Editable .*\\(([\\w.-]+)==([\\w.!]+)[^)]*\\)"

typedef struct {
    PackageList *list;
    const Toolchain *tools;
    unsigned files;
} Reading;

static bool read_file(Reading *reading, const char *path, GPtrArray *into, GError **error);

static bool include(Reading *reading, const char *path, char **parts, GPtrArray *into, GError **error)
{
    if (strstr(parts[2], "://")) {
        g_autofree char *safe = text_without_logins(parts[2]);
        return fail_input(error, "download %s and name the file here, or give it to --channel", safe);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *other = *parts[2] == '/' ? g_strdup(parts[2]) : g_build_filename(folder, parts[2], NULL);
    return read_file(reading, other, *parts[1] == 'c' ? reading->list->constraints : into, error);
}

static char *project_at(const char *place)
{
    g_autofree char *bare = text_replace("(\\[.*\\]|#egg=.*)$", place, "");
    g_autofree char *folder = g_filename_from_uri(bare, NULL, NULL) ?: g_canonicalize_filename(bare, NULL);
    g_autofree char *pyproject = g_build_filename(folder, "pyproject.toml", NULL);
    g_autofree char *setup = g_build_filename(folder, "setup.py", NULL);
    return g_file_test(pyproject, G_FILE_TEST_EXISTS) || g_file_test(setup, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&folder)
               : NULL;
}

/* The line that takes the place of one that names a file or a folder. `above` is the line before it. */
static char *stand_in(const Reading *reading, char **parts, const char *above, const char *where)
{
    char *folder = project_at(parts[2]);
    if (folder) {
        g_ptr_array_add(reading->list->folders, folder);
        return g_strdup("");
    }
    g_autofree char *place = text_without_logins(parts[2]);
    g_auto(GStrv) release = text_match(ARCHIVE, parts[2]) ?: text_match(EDITABLE_NOTE, above);
    place[strcspn(place, "?")] = '\0';
    if (!release) {
        toolchain_say(
            reading->tools,
            "%s: %s is not here and has no version, so %s is locked only if another package needs it", where,
            place, *parts[1] ? parts[1] : "its package");
        return g_strdup("");
    }
    char *name = package_normalise(*parts[1] ? parts[1] : release[1]);
    g_ptr_array_add(reading->list->guessed, name);
    toolchain_say(reading->tools, "%s: taking the release %s %s in place of %s", where, name, release[2],
                  place);
    return g_strconcat(name, "==", release[2], NULL);
}

/* The table of `pip list` and its JSON, as lines of `pip freeze`. Any other text stays as it is. */
static char *as_freeze(const char *text)
{
    json_auto_t *packages = json_loads(text, 0, NULL);
    GString *lines = g_string_new(NULL);
    EACH_ITEM (package, packages)
        g_string_append_printf(lines, "%s==%s\n", json_text_at(package, "name") ?: "",
                               json_text_at(package, "version") ?: "");
    g_autofree char *plain =
        json_is_array(packages) ? g_strdup(lines->str) : text_replace("\\r\\n?", text, "\n");
    g_string_free(lines, true);
    g_autofree char *rows = text_replace("(?m)^Package +Version.*\\n-[- ]*$", plain, "\n");
    return g_str_equal(rows, plain) ? g_steal_pointer(&plain)
                                    : text_replace("(?m)^([\\w.-]+)[ \\t]+(\\d\\S*).*$", rows, "\\1==\\2");
}

/* Makes each line one that requirements_parse takes, in its place. */
static bool rewrite(Reading *reading, const char *path, char **lines, GPtrArray *into, GError **error)
{
    g_autoptr(GRegex) unusual =
        g_regex_new(CHATTER "|" INCLUDE "|" OPTION "|" ELSEWHERE, G_REGEX_RAW, 0, NULL);
    for (int i = 0; lines[i]; i++) {
        if (!g_regex_match(unusual, g_strstrip(lines[i]), 0, NULL))
            continue;
        g_autofree char *line = text_replace("\\s+#.*", lines[i], ""),
                        *where = g_strdup_printf("%s:%d", path, i + 1);
        g_auto(GStrv) included = text_match(INCLUDE, line);
        g_auto(GStrv) elsewhere = text_match(ELSEWHERE, line);
        g_autofree char *option = text_capture(OPTION, line);
        if (included && !include(reading, path, included, into, error)) {
            g_prefix_error(error, "%s: ", where);
            return false;
        }
        if (option)
            toolchain_say(reading->tools, "%s: ignoring %s, which is no part of a lock", where, option);
        g_free(lines[i]);
        lines[i] = elsewhere ? stand_in(reading, elsewhere, i ? lines[i - 1] : "", where) : g_strdup("");
        /* Its hashes are those of another file. */
        while (elsewhere && lines[i + 1] && g_str_has_prefix(g_strchug(lines[i + 1]), "--hash"))
            *lines[++i] = '\0';
    }
    return true;
}

static bool read_file(Reading *reading, const char *path, GPtrArray *into, GError **error)
{
    if (++reading->files > MOST_FILES)
        return fail_input(error, "more than %d files are included; does one include itself?", MOST_FILES);
    g_autofree char *text = file_read_text(path, REQUIREMENTS_MAX_BYTES, error),
                    *freeze = text ? as_freeze(text) : NULL;
    g_auto(GStrv) lines = freeze ? g_strsplit(freeze, "\n", -1) : NULL;
    if (!lines || !rewrite(reading, path, lines, into, error))
        return false;
    g_autofree char *plain = g_strjoinv("\n", lines);
    GPtrArray *requirements = requirements_parse(plain, path, error);
    if (requirements)
        g_ptr_array_extend_and_steal(into, requirements);
    return requirements != NULL;
}

bool package_list_read(PackageList *list, const char *path, const Toolchain *tools, GError **error)
{
    *list = (PackageList){requirements_new(), requirements_new(), g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func(g_free)};
    return read_file(&(Reading){list, tools, 0}, path, list->wanted, error) &&
           (list->wanted->len + list->folders->len || fail_input(error, "%s names no package", path));
}

void package_list_clear(PackageList *list)
{
    GPtrArray **arrays[] = {&list->wanted, &list->constraints, &list->folders, &list->guessed};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(arrays[i], g_ptr_array_unref);
}
