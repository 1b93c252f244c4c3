#include "support/locale.h"

#include "support/dialect.h"
#include "support/registrations.h"
#include "support/samples.h"
#include "support/skill.h"

#include <string.h>

#define LEGACY_TEMPLATE "padatious:register_intent"
#define LEGACY_ENTITY "padatious:register_entity"

const CaseInfo loaders[] = {
    CASE("spec-tools", .needs = SKILLS, .packages = "ovos-spec-tools"),
    CASE("workshop", .needs = SKILLS),
};

struct Locale {
    const char *name;  /* of the library's loader, in the host */
    const char *skill; /* its id */
    const char *folder;
    Scope *all;
    bool legacy; /* skills register on the legacy topics only */
};

bool loader_is_library(Case *t)
{
    return !g_str_equal(((const CaseInfo *)case_row(t))->name, "workshop");
}

const char *locale_folder(const Locale *locale)
{
    return locale->folder;
}

static const char *user_folder(Case *t, const Locale *locale)
{
    return expand(t, text(t, "$data/mycroft/resources/%s/locale", locale->skill));
}

static void write_files(Case *t, const Locale *locale, json_t *files)
{
    const char *path;
    json_t *content;
    json_object_foreach (files, path, content) {
        const char *whole =
            g_str_has_prefix(path, "user/")    ? text(t, "%s%s", user_folder(t, locale), strchr(path, '/'))
            : g_str_has_prefix(path, "skill/") ? text(t, "%s%s", locale->folder, strchr(path, '/'))
                                               : text(t, "%s/en-US/%s", locale->folder, path);
        write_file(t, whole, json_string_value(content));
    }
}

static const char *find_template_topic(Case *t)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/go.intent", "$word\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    return registration_topic(t, sent, REGISTER_TEMPLATE, LEGACY_TEMPLATE);
}

Locale *try_locale(Case *t, const char *files)
{
    unsigned number = 1;
    while (!first_time(t, text(t, "locale %u", number)))
        number++;
    Locale *locale = allocate(t, sizeof *locale);
    locale->name = text(t, "locale_%u", number);
    locale->skill = expand(t, text(t, "$skill_%u", number));
    locale->folder = expand(t, text(t, "$home/skills/%s/locale", locale->skill));
    locale->legacy =
        !loader_is_library(t) &&
        g_str_equal(once(t, "where skills send templates", find_template_topic), LEGACY_TEMPLATE);
    locale->all = watch(t);
    write_files(t, locale, parse(t, files));
    if (!loader_is_library(t))
        return try_making_skill(t, locale->skill, PLAIN_SKILL, NULL) ? locale : NULL;

    let(t, "skill_locale", locale->folder);
    let(t, "user_locale", user_folder(t, locale));
    run_python(t, host(t), PY(from ovos_spec_tools import LocaleResources; loader_class = LocaleResources));
    const Frame *made = try_python(
        t, host(t),
        /* TODO: assign to locale->name */ PY(loader_class($skill_locale, user_locale=$user_locale)));
    return json_at(made->data, "value") ? locale : NULL;
}

Locale *locale_of(Case *t, const char *files)
{
    Locale *locale = try_locale(t, merged(t, J({"control.intent": "well formed"}), files));
    given_that(t, "the skill loads", locale, "refused");
    given_value(t, "a well-formed file loads", loaded(t, locale, "control.intent"), J(["well formed"]));
    return locale;
}

Locale *locale_beside_a_control(Case *t, const char *files)
{
    if (first_time(t, "the control locale"))
        locale_of(t, "{}");
    Locale *locale = try_locale(t, files);
    given_that(t, "the skill loads", locale, "refused");
    return locale;
}

/* The skill's calls may raise: that is one way to refuse. */
static const Frame *after_calling(Case *t, Locale *locale, const char *method, const char *arguments,
                                  const char *selector)
{
    const Frame *outcome = try_python(t, host(t), skill_method(t, locale->skill, method, arguments, NULL));
    given_that(t, "the skill's call ends", !outcome->missing, "missing");
    let_stack_react(t);
    return first_frame(t, locale->all, selector);
}

/* A legacy registration has one name, which starts with the skill's id. */
static const char *legacy_registration(Case *t, const Locale *locale, const char *topic, const char *name)
{
    via_legacy(t);
    return text(t, "%s {\"data\": {\"name\": {\"@contains\": \"%s:%s\"}}}", topic, locale->skill, name);
}

const Frame *registration_of(Case *t, Locale *locale, const char *intent)
{
    const char *selector =
        locale->legacy
            ? legacy_registration(t, locale, LEGACY_TEMPLATE, text(t, "%s.intent", intent))
            : text(t, REGISTER_TEMPLATE " {\"data\": {\"skill_id\": \"%s\", \"intent_name\": \"%s\"}}",
                   locale->skill, intent);
    const char *arguments =
        text(t, "[\"%s.intent\", {\"@handler\": \"%s.%s\"}]", intent, locale->skill, intent);
    return after_calling(t, locale, "register_intent_file", arguments, selector);
}

const char *blacklist_field(const Frame *registration)
{
    return g_str_equal(registration->type, LEGACY_TEMPLATE) ? "blacklisted_words" : "blacklist";
}

static const json_t *loaded_by_skill(Case *t, Locale *locale, const char *name, const char *role)
{
    if (g_str_equal(role, "voc")) {
        const char *call = skill_method(t, locale->skill, "voc_list", text(t, "[\"%s\"]", name), NULL);
        return sample_set(t, json_at(try_python(t, host(t), call)->data, "value"));
    }
    if (g_str_equal(role, "entity")) {
        const char *selector =
            locale->legacy
                ? legacy_registration(t, locale, LEGACY_ENTITY, text(t, "%s_", name))
                : text(t, REGISTER_ENTITY " {\"data\": {\"skill_id\": \"%s\", \"entity_name\": \"%s\"}}",
                       locale->skill, name);
        const Frame *sent =
            after_calling(t, locale, "register_entity_file", text(t, "[\"%s.entity\"]", name), selector);
        return sample_set(t, json_at(sent->data, "samples"));
    }
    const Frame *sent = registration_of(t, locale, name);
    const char *field = g_str_equal(role, "intent")     ? "samples"
                        : g_str_equal(role, "required") ? "required_slots"
                                                        : blacklist_field(sent);
    return sample_set(t, json_at(sent->data, field));
}

static const char *library_call(Case *t, const Locale *locale, const char *method, const char *name)
{
    run_python(t, host(t), text(t, "{\"@get\": \"%s.%s\"}", locale->name, method));
    return text(t, "{\"@call\": \"%s.%s\", \"args\": [\"%s\", \"en-US\"]}", locale->name, method, name);
}

const json_t *rendered(Case *t, Locale *locale, const char *dialog, const char *values)
{
    const json_t *speech;
    if (loader_is_library(t)) {
        run_python(t, host(t), PY(from ovos_spec_tools import render; render = render));
        const char *call = text(
            t,
            "{\"@call\": \"render\", \"args\": [%s, %s, {\"@call\": \"%s.vocabularies\", \"args\": [\"en-US\"]}]}",
            library_call(t, locale, "load_dialog", dialog), values ?: "{}", locale->name);
        speech = json_at(try_python(t, host(t), call)->data, "value");
    } else {
        Locale from_now = *locale;
        from_now.all = watch(t);
        const char *arguments = text(t, "[\"%s\", %s]", dialog, values ?: "{}");
        speech =
            json_at(after_calling(t, &from_now, "speak_dialog", arguments, in_any_dialect(t, SPEAK))->data,
                    "utterance");
    }
    /* A skill says the name of a dialog that it does not have. */
    return speech && g_strcmp0(json_string_value(speech), dialog) != 0 ? speech : json_null();
}

const json_t *loaded(Case *t, Locale *locale, const char *file)
{
    const char *role = strrchr(file, '.') + 1, *name = text(t, "%.*s", (int)(role - 1 - file), file);
    if (g_str_equal(role, "dialog")) {
        const json_t *speech = rendered(t, locale, name, NULL);
        return json_is_null(speech) ? speech : parse(t, text(t, "[%s]", dump(t, speech)));
    }
    if (!loader_is_library(t))
        return loaded_by_skill(t, locale, name, role);
    const char *method = text(t, "load_%s",
                              g_str_equal(role, "voc")        ? "vocabulary"
                              : g_str_equal(role, "required") ? "required_keywords"
                                                              : role);
    return sorted_texts(
        t, json_at(try_python(t, host(t), library_call(t, locale, method, name))->data, "value"));
}

void expect_vectors(Case *t, const char *role, const Vector *vectors, const char *other_files)
{
    json_t *files = parse(t, other_files ?: "{}");
    for (size_t i = 0; vectors[i].template; i++)
        json_object_set_new(files, text(t, "vector_%zu.%s", i, role), json_string(vectors[i].template));
    Locale *locale = other_files ? locale_beside_a_control(t, dump(t, files)) : locale_of(t, dump(t, files));
    for (size_t i = 0; vectors[i].template; i++)
        expect_value(t, text(t, ".%s: %s", role, vectors[i].template),
                     loaded(t, locale, text(t, "vector_%zu.%s", i, role)),
                     vectors[i].samples ? text(t, "{\"@unordered\": %s}", vectors[i].samples) : "null");
}

const json_t *lint_findings(Case *t, const char *folder)
{
    let(t, "linted", folder);
    return run_python(t, host(t), PY(from ovos_spec_tools.lint import lint_locale; lint_locale($linted)));
}
