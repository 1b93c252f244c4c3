/* The locale files of a skill under --subject. */
#include "subjects/loading.h"
#include "support/locale.h"

#include <string.h>

static const char *const roles[] = {".intent",    ".dialog",   ".entity", ".voc",
                                    ".blacklist", ".required", ".prompt", NULL};

static const char *subject_locale(Case *t)
{
    const char *folder = text(t, "%s/locale", subject_folder(t));
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        absent(t, "it has no locale folder");
    return folder;
}

/* {LANGUAGE: {FILE NAME: [path...]}} */
static json_t *resources_in(Case *t, const char *folder)
{
    let(t, "everything", text(t, "%s/*/**/*.*", folder));
    const json_t *paths =
        run_python(t, host(t), PY(from glob import glob; sorted(glob($everything, recursive=True))));
    json_t *languages = parse(t, "{}"), *item;
    size_t index;
    json_array_foreach (paths, index, item) {
        const char *below = json_string_value(item) + strlen(folder) + 1, *name = strrchr(below, '/') + 1;
        const char *language = text(t, "%.*s", (int)strcspn(below, "/"), below);
        if (!g_strv_contains(roles, strrchr(name, '.')))
            continue;
        json_object_update_missing_new(languages, json_pack("{s:{}}", language));
        json_object_update_missing_new(json_object_get(languages, language), json_pack("{s:[]}", name));
        json_array_append(json_object_get(json_object_get(languages, language), name), item);
    }
    return languages;
}

static void expect_no_faults(Case *t, const char *label, const json_t *faults)
{
    GString *named = g_string_new(NULL);
    EACH_ITEM (fault, faults)
        g_string_append_printf(named, "%s%s", named->len ? "; " : "", json_string_value(fault));
    const char *seen = text(t, "%s", named->str);
    g_string_free(named, true);
    expect_that(t, label, !*seen, seen);
}

/* `check` adds a line to `faults` for whatever is wrong with one file of one language. */
typedef void FileCheck(Case *t, json_t *faults, json_t *languages, const char *language, const char *name);

static void expect_of_each_file(Case *t, const char *label, FileCheck *check)
{
    json_t *languages = resources_in(t, subject_locale(t)), *faults = parse(t, "[]"), *files, *paths;
    const char *language, *name;
    json_object_foreach (languages, language, files)
        json_object_foreach (files, name, paths)
            check(t, faults, languages, language, name);
    expect_no_faults(t, label, faults);
}

static json_t *paths_of(const json_t *languages, const char *language, const char *name)
{
    return json_object_get(json_object_get(languages, language), name);
}

static void check_name(G_GNUC_UNUSED Case *t, json_t *faults, G_GNUC_UNUSED json_t *languages,
                       const char *language, const char *name)
{
    if (!g_regex_match_simple("^(?![0-9].*\\.entity$)[a-z0-9_]+\\.[a-z]+$", name, 0, 0))
        json_array_append_new(faults, json_sprintf("%s/%s", language, name));
}

SUITE("INTENT-2/2/base-names", ANY_SKILL)
{
    expect_of_each_file(t, "each base name is lower case, digits and _", check_name);
}

static void check_unique(G_GNUC_UNUSED Case *t, json_t *faults, json_t *languages, const char *language,
                         const char *name)
{
    if (json_array_size(paths_of(languages, language, name)) > 1)
        json_array_append_new(faults, json_sprintf("%s/%s", language, name));
}

SUITE("INTENT-2/2/duplicate-is-malformed", ANY_SKILL)
{
    expect_of_each_file(t, "no language has two files of one name", check_unique);
}

static void check_parity(G_GNUC_UNUSED Case *t, json_t *faults, json_t *languages, const char *language,
                         const char *name)
{
    const char *other, *first_holder = NULL;
    json_t *files;
    json_object_foreach (languages, other, files)
        first_holder = first_holder ?: json_object_get(files, name) ? other : NULL;
    if (!g_str_equal(first_holder, language) || g_str_has_suffix(name, ".blacklist") ||
        g_str_has_suffix(name, ".prompt"))
        return;
    json_object_foreach (languages, other, files)
        if (!json_object_get(files, name))
            json_array_append_new(faults, json_sprintf("%s lacks %s", other, name));
}

SUITE("INTENT-2/2.3/same-files-in-every-language", ANY_SKILL)
{
    expect_of_each_file(t, "each language has every file", check_parity);
}

/* {NAME: whether it has a type} */
static json_t *slots_in(Case *t, const json_t *paths)
{
    let(t, "path", json_array_get(paths, 0));
    json_t *slots = parse(t, "{}");
    for (const char *line = read_file(t, "$path"); line;
         line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL) {
        if (line[strspn(line, " \t\xEF\xBB\xBF")] == '#')
            continue;
        for (const char *at = line; *(at += strcspn(at, "{\n")) == '{';) {
            at += strspn(at, "{");
            const char *inside = text(t, "%.*s", (int)strcspn(at, "}\n"), at), *colon = strchr(inside, ':');
            json_object_set_new(slots, colon ? colon + 1 : inside, json_boolean(colon));
        }
    }
    return slots;
}

static void check_slot_parity(Case *t, json_t *faults, json_t *languages, const char *language,
                              const char *name)
{
    const char *other, *slot;
    json_t *files, *typed,
        *own = g_str_has_suffix(name, ".intent") ? slots_in(t, paths_of(languages, language, name)) : NULL;
    json_object_foreach (languages, other, files) {
        json_t *theirs =
            own && json_object_get(files, name) ? slots_in(t, json_object_get(files, name)) : NULL;
        json_object_foreach (theirs, slot, typed) {
            const char *fault = text(t, "%s/%s lacks {%s}", language, name, slot);
            if (!json_object_get(own, slot) && first_time(t, fault))
                json_array_append_new(faults, json_text(fault));
        }
    }
}

SUITE("INTENT-2/2.3/same-slots-in-every-language", ANY_SKILL)
{
    expect_of_each_file(t, "each intent has the same slots in every language", check_slot_parity);
}

static void check_entities(Case *t, json_t *faults, json_t *languages, const char *language, const char *name)
{
    const char *slot;
    json_t *typed,
        *slots = g_str_has_suffix(name, ".intent") ? slots_in(t, paths_of(languages, language, name)) : NULL;
    json_object_foreach (slots, slot, typed)
        if (json_is_false(typed) && !paths_of(languages, language, text(t, "%s.entity", slot)))
            json_array_append_new(faults, json_sprintf("%s lacks %s.entity", language, slot));
}

SUITE("INTENT-2/4.3/slots-have-entities", ANY_SKILL)
{
    expect_of_each_file(t, "each untyped slot has an .entity file", check_entities);
}

SUITE("INTENT-2/5/files-are-well-formed", ANY_SKILL, .packages = "ovos-spec-tools")
{
    const char *folder = subject_locale(t);
    json_t *faults = parse(t, "[]"), *finding;
    const json_t *findings = lint_findings(t, folder);
    size_t index;
    /* Names and duplicates have rows of their own. */
    const char *malformed = J({"severity": "error", "message": {"@not": {"@regex": "base name|^duplicate"}}});
    json_array_foreach (findings, index, finding)
        if (matches(t, finding, malformed))
            json_array_append_new(faults,
                                  json_sprintf("%s: %s", json_text_at(finding, "path") + strlen(folder) + 1,
                                               json_text_at(finding, "message")));
    expect_no_faults(t, "the linter of ovos-spec-tools finds no malformed file", faults);
}
