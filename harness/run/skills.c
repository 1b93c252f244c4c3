#include "run/skills.h"

#include "base/files.h"
#include "matrix/fields.h"
#include "ovos/services.h"
#include "run/golden.h"

#define LARGEST_PROJECT ((size_t)1 << 20)

/* The usual order, with padacioso in the place of padatious: it takes the same files, and needs no training.
 */
#define STAGES J(["ovos-padacioso-pipeline-plugin-high", "ovos-adapt-pipeline-plugin-high", \
                  "ovos-padacioso-pipeline-plugin-medium", "ovos-adapt-pipeline-plugin-medium"])

/* What ovoscope asks where a project names nothing, less the fallbacks, which no row can expect. */
#define GOLDEN_STAGES J(["ovos-stop-pipeline-plugin-high", "ovos-stop-pipeline-plugin-medium", \
                         "ovos-adapt-pipeline-plugin-high", "ovos-adapt-pipeline-plugin-medium", \
                         "ovos-padacioso-pipeline-plugin-high", "ovos-padacioso-pipeline-plugin-medium"])

/* "pt" takes "pt-BR". */
static bool is_wanted(const Subjects *subjects, const char *lang)
{
    for (const char *const *wanted = subjects->langs; wanted && *wanted; wanted++)
        if (g_str_has_prefix(lang, *wanted) && strchr("-", lang[strlen(*wanted)]))
            return true;
    return !subjects->langs;
}

static void add_lang(json_t *langs, const char *lang)
{
    if (!has_text(langs, lang))
        json_array_insert_new(langs, g_str_equal(lang, "en-US") ? 0 : json_array_size(langs),
                              json_string(lang));
}

/* Those in which it has something to say or to hear. The first is the stack's own. */
static json_t *langs_of(const json_t *skill, const Subjects *subjects, const Environment *environment,
                        bool *ships_any)
{
    json_t *langs = json_array();
    g_autofree char *record = subject_metadata(environment, field(skill, "package"), "RECORD");
    g_autoptr(GRegex) resource = g_regex_new(
        "/(?:locale|vocab|dialog|regex)/([a-zA-Z]{2,3}(?:[-_]\\w+)*)/.*\\.(?:intent|voc|dialog|rx)\"?,",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(resource, record ?: "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *spelt = g_match_info_fetch(match, 1), *lang = language_tag(spelt);
        *ships_any |= lang != NULL;
        if (lang && is_wanted(subjects, lang))
            add_lang(langs, lang);
    }
    return langs;
}

static json_t *stages_of_checkout(const char *folder, const Toolchain *tools, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "pyproject.toml", NULL),
                    *text = file_read_text(path, LARGEST_PROJECT, NULL);
    if (!text || !strstr(text, "ovoscope"))
        return json_array();
    g_autofree char *tomli = toolchain_install_tomli(tools, error), *printed = NULL;
    if (!tomli || !toolchain_script(tools, "read pyproject.toml", "stages.py", tomli, path, &printed, error))
        return NULL;
    json_auto_t *stages = json_loads(printed, 0, NULL);
    bool sound = json_is_array(stages);
    EACH_ITEM (stage, stages)
        sound &= json_is_string(stage);
    return sound || fail_input(error, "%s: [tool.ovoscope] pipeline must be a list of names", path)
               ? json_incref(stages)
               : NULL;
}

/* With one skill a row's skill_id decides nothing, as in ovoscope. */
static bool add_golden(json_t *skill, const json_t *skills, const Subjects *subjects, const Toolchain *tools,
                       GError **error)
{
    const char *folder = json_text_at(skill, "folder");
    json_auto_t *rows = subjects->golden ? json_incref((json_t *)subjects->golden)
                        : folder         ? golden_of_checkout(folder, error)
                                         : json_array();
    json_auto_t *stages = !rows                             ? NULL
                          : folder && json_array_size(rows) ? stages_of_checkout(folder, tools, error)
                                                            : json_array();
    if (!stages)
        return false;
    size_t siblings = 0;
    EACH_ITEM (other, skills)
        siblings += subjects->golden || fields_equal(other, skill, NAMES("package"));
    json_t *own = list_at(skill, "golden");
    EACH_ITEM (row, rows) {
        json_auto_t *named = json_pack("{s:O}", "name", json_at(row, "skill_id"));
        if (siblings > 1 && !item_like(skills, named, NAMES("name")))
            return fail_input(error, "%s:%d: none of the skills is %s", field(row, "file"),
                              field_int(row, "line"), field(named, "name"));
        if ((siblings == 1 || fields_equal(named, skill, NAMES("name"))) &&
            is_wanted(subjects, field(row, "lang"))) {
            json_array_append(own, row);
            add_lang(json_at(skill, "langs"), field(row, "lang"));
        }
    }
    json_object_set_new(skill, "golden_stages",
                        json_array_size(stages) ? json_incref(stages) : json_loads(GOLDEN_STAGES, 0, NULL));
    return true;
}

static bool names_plugin(const json_t *stages, const char *plugin)
{
    g_autoptr(GRegex) tier = g_regex_new("[-_](high|medium|low)$", 0, 0, NULL);
    EACH_ITEM (stage, stages) {
        g_autofree char *name = g_regex_replace_literal(tier, field(stage, ""), -1, 0, "", 0, NULL);
        g_autofree char *of_old_name = g_strdup_printf("ovos-%s-pipeline-plugin", name);
        if (g_str_equal(name, plugin) || g_str_equal(of_old_name, plugin))
            return true;
    }
    return false;
}

static void configure(json_t *subject, const json_t *config)
{
    json_t *stages = json_deep_copy(json_at(config, "intents.pipeline")) ?: json_loads(STAGES, 0, NULL),
           *denied = json_array();
    json_auto_t *usual = json_loads(service_named("core")->setup.config, 0, NULL),
                *others = json_copy(json_at(subject, "langs"));
    EACH_ITEM (plugin, json_at(usual, "intents.blacklisted_pipelines"))
        if (!names_plugin(stages, field(plugin, "")) &&
            !names_plugin(json_at(subject, "golden_stages"), field(plugin, "")))
            json_array_append(denied, plugin);
    json_array_remove(others, 0);
    json_object_set_new(subject, "stages", stages);
    json_object_set_new(json_at(subject, "setup"), "config",
                        json_pack("{s:s, s:O, s:{s:O, s:o}}", "lang",
                                  json_text_at(subject, "langs.0") ?: "en-US", "secondary_langs", others,
                                  "intents", "pipeline", stages, "blacklisted_pipelines", denied));
}

static json_t *fleet_of(const json_t *skills, const json_t *config)
{
    json_t *fleet =
        json_pack("{s:s, s:s, s:s, s:[], s:[], s:O, s:{s:O}}", "name", "together", "group", FLEET_GROUP,
                  "module", "", "langs", "members", "sandboxed", json_at(skills, "0.sandboxed"), "setup",
                  "files", json_at(skills, "0.setup.files"));
    EACH_ITEM (skill, skills) {
        json_t *member = json_copy(skill);
        json_object_del(member, "setup");
        json_array_append_new(json_at(fleet, "members"), member);
        EACH_ITEM (lang, json_at(skill, "langs"))
            add_lang(json_at(fleet, "langs"), field(lang, ""));
    }
    configure(fleet, config);
    return fleet;
}

bool skills_prepare(json_t *plugins, const Subjects *subjects, const Environment *environment,
                    const Toolchain *tools, const json_t *config, GError **error)
{
    json_auto_t *skills = json_array();
    EACH_ITEM (plugin, plugins)
        if (subject_is_skill(plugin))
            json_array_append(skills, plugin);
    if (subjects->golden && !json_array_size(skills))
        return fail_input(error, "--golden is for skills, and no subject is one");
    bool any_speaks = !json_array_size(skills);
    EACH_ITEM (skill, skills) {
        bool ships_any = false;
        json_object_set_new(skill, "langs", langs_of(skill, subjects, environment, &ships_any));
        json_object_set_new(skill, "sandboxed", json_boolean(means_protect_files(tools->means)));
        if (!add_golden(skill, skills, subjects, tools, error))
            return false;
        if (!ships_any)
            add_lang(json_at(skill, "langs"), subjects->langs ? *subjects->langs : "en-US");
        any_speaks |= field_size(skill, "langs") > 0;
        configure(skill, config);
    }
    if (json_array_size(skills) > 1)
        json_array_append_new(plugins, fleet_of(skills, config));
    return any_speaks || fail_input(error, "no skill has %s; choose another --lang",
                                    subjects->langs ? *subjects->langs : "a language");
}

static void add_pipeline(json_t *lines, const char *what, const json_t *stages)
{
    g_autofree const char **names = texts_of(stages);
    g_autofree char *joined = g_strjoinv(", ", (char **)names), *line = g_strconcat(what, joined, NULL);
    if (!has_text(lines, line))
        json_array_append_new(lines, json_text(line));
}

json_t *skills_matchers(const json_t *plugins)
{
    json_auto_t *lines = json_array();
    EACH_ITEM (plugin, plugins) {
        if (subject_is_skill(plugin))
            add_pipeline(lines, "", json_at(plugin, "stages"));
        if (field_size(plugin, "golden"))
            add_pipeline(lines, "for golden utterances: ", json_at(plugin, "golden_stages"));
    }
    return json_array_size(lines) ? json_incref(lines) : NULL;
}
