/* The locale files of a skill under --subject. */
#include "subjects/loading.h"

static const char *const roles[] = {".intent",    ".dialog",   ".entity", ".voc",
                                    ".blacklist", ".required", ".prompt", NULL};

/* {LANGUAGE: {FILE NAME: [path...]}}, with each language as its folder spells it. */
static json_t *resources_in(Case *t, const json_t *account)
{
    json_t *languages = parse(t, "{}"), *judged = resources_of(t, account, subject_of(t));
    EACH_MEMBER (lang, files, judged) {
        EACH_MEMBER (name, paths, files) {
            const char *below = g_strrstr(field(paths, "0"), "/locale/") + strlen("/locale/");
            const char *folder = text(t, "%.*s", (int)strcspn(below, "/"), below);
            if (!g_strv_contains(roles, strrchr(name, '.') ?: ""))
                continue;
            json_object_update_missing_new(languages, json_pack("{s:{}}", folder));
            json_object_set(json_object_get(languages, folder), name, paths);
        }
    }
    if (!json_object_size(languages))
        absent(t, "it has no locale folder");
    return languages;
}

/* `check` adds a line to `faults` for whatever is wrong with one file of one language. */
typedef void FileCheck(Case *t, json_t *faults, json_t *languages, const char *language, const char *name);

static void expect_of_each_file(Case *t, const char *label, FileCheck *check)
{
    const json_t *account = loaded_subject(t);
    json_t *languages = resources_in(t, account);
    let(t, "site", json_at(account, "site"));
    judge_part(t, NULL, label, NULL);
    EACH_MEMBER (language, files, languages) {
        EACH_MEMBER (name, paths, files) {
            json_t *faults = parse(t, "[]");
            check(t, faults, languages, language, name);
            EACH_ITEM (fault, faults)
                judge_part(t, NULL, label, &(Defect){field(fault, ""), label, field(paths, "0"), .line = 1});
        }
    }
}

static void needs_two_languages(Case *t)
{
    if (json_object_size(resources_in(t, loaded_subject(t))) < 2)
        absent(t, "only one language is judged");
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
    needs_two_languages(t);
    expect_of_each_file(t, "each language has every file", check_parity);
}

/* {NAME: whether it has a type} */
static json_t *slots_in(Case *t, const json_t *paths)
{
    let(t, "path", json_array_get(paths, 0));
    json_t *slots = parse(t, "{}");
    for (const char *line = read_file(t, "$site/$path"); line;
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
    needs_two_languages(t);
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
    const char *label = "the linter of ovos-spec-tools finds no malformed file";
    const json_t *account = loaded_subject(t), *languages = resources_in(t, account);
    const char *folder = text(t, "%s/locale", field(account, "resources"));
    /* Names and duplicates have rows of their own. */
    const char *malformed = J({"severity": "error", "message": {"@not": {"@regex": "base name|^duplicate"}}});
    judge_part(t, NULL, label, NULL);
    allow_seconds(t, 60);
    EACH_MEMBER (language, files, languages) {
        const char *linting = PY(from ovos_spec_tools.lint import lint_locale; lint_locale("$1/$2"));
        EACH_ITEM (finding, run_python(t, host(t), fill(t, linting, folder, language))) {
            const char *path = field(finding, "path");
            if (matches(t, finding, malformed))
                judge_part(t, NULL, label,
                           &(Defect){text(t, "%s: %s", path + strlen(folder) + 1, field(finding, "message")),
                                     "a file that a loader takes", own_path(account, path), .line = 1});
        }
    }
}
