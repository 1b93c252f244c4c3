#include "support/locale.h"

#include "support/dialect.h"
#include "support/registrations.h"
#include "support/skill.h"

#include <string.h>

const CaseInfo loaders[] = {LOADER_CASES};

bool loader_is_library(Case *t)
{
    return !g_str_equal(((const CaseInfo *)case_row(t))->name, "workshop");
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
    return registration_topic(t, sent, REGISTER_TEMPLATE);
}

Locale *try_locale(Case *t, const char *files)
{
    unsigned number = 1;
    while (!first_time(t, text(t, "locale %u", number)))
        number++;
    Locale *locale = allocate(t, sizeof *locale);
    locale->skill = expand(t, text(t, "$skill_%u", number));
    locale->folder = expand(t, text(t, "$home/skills/%s/locale", locale->skill));
    locale->legacy =
        !loader_is_library(t) &&
        g_str_equal(once(t, "where skills send templates", find_template_topic), LEGACY_TEMPLATE);
    locale->sent = watch(t);
    write_files(t, locale, parse(t, files));
    if (!loader_is_library(t))
        return try_making_skill(t, locale->skill, PLAIN_SKILL, NULL) ? locale : NULL;

    if (number == 1)
        run_python(t, host(t), PY(from ovos_spec_tools import LocaleResources; locales = {}));
    const char *making = fill(t, PY(locales[$1] = LocaleResources($2, user_locale=$3)), locale->skill,
                              locale->folder, user_folder(t, locale));
    return g_str_equal(try_python(t, host(t), making)->type, "returned") ? locale : NULL;
}

static Locale *given_locale(Case *t, const char *files)
{
    Locale *locale = try_locale(t, files);
    given_text(t, "the skill loads", locale ? "loaded" : "refused", "loaded");
    return locale;
}

Locale *locale_of(Case *t, const char *files)
{
    Locale *locale = given_locale(t, merged(t, J({"control.intent": "well formed"}), files));
    given_value(t, "a well-formed file loads", loaded(t, locale, "control.intent"), J(["well formed"]));
    return locale;
}

Locale *locale_beside_a_control(Case *t, const char *files)
{
    if (first_time(t, "the control locale"))
        locale_of(t, NULL);
    return given_locale(t, files);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* JSON null for no texts at all. Repeats stay, so that a check sees them. */
static const json_t *sorted_texts(Case *t, const json_t *texts)
{
    size_t count = json_array_size(texts);
    const char **each = allocate(t, sizeof *each * (count + 1));
    for (size_t i = 0; i < count; i++)
        each[i] = json_string_value(json_array_get(texts, i)) ?: "<no text>";
    qsort(each, count, sizeof *each, compare_texts);
    json_t *result = parse(t, count ? "[]" : "null");
    for (size_t i = 0; i < count; i++)
        json_array_append_new(result, json_string(each[i]));
    return result;
}

static const char *tidied(Case *t, const char *sample)
{
    char *result = allocate(t, strlen(sample) + 1), *end = result;
    for (const char *at = sample; *at; at++)
        if (*at != ' ' || (end > result && end[-1] != ' '))
            *end++ = *at;
    return g_strchomp(result);
}

/* The first group to close is an innermost one. */
static void expand_into(Case *t, json_t *set, const char *template)
{
    const char *close = strpbrk(template, ")]"), *open = close;
    while (open && open > template && *open != (*close == ')' ? '(' : '['))
        open--;
    if (!close || *open != (*close == ')' ? '(' : '[')) {
        json_object_set_new(set, tidied(t, template), json_true());
        return;
    }
    const char *branches = text(t, "%.*s%s", (int)(close - open - 1), open + 1, *close == ']' ? "|" : "");
    for (const char *branch = branches; branch; branch = strchr(branch, '|') ? strchr(branch, '|') + 1 : NULL)
        expand_into(t, set,
                    text(t, "%.*s%.*s%s", (int)(open - template), template, (int)strcspn(branch, "|"), branch,
                         close + 1));
}

/* A skill may send its templates unexpanded. What is unbalanced stays as it is. */
static const json_t *sample_set(Case *t, const json_t *templates)
{
    json_t *set = parse(t, "{}"), *samples = parse(t, "[]"), *item;
    size_t index;
    const char *sample;
    json_array_foreach (templates, index, item)
        expand_into(t, set, json_string_value(item) ?: "<no text>");
    json_object_foreach (set, sample, item)
        json_array_append_new(samples, json_string(sample));
    return sorted_texts(t, samples);
}

/* The skill's calls may raise: that is one way to refuse. */
static void call_skill(Case *t, const char *source)
{
    given_match(t, "the skill's call ends", try_python(t, host(t), source), J({"data": "@object"}));
}

/* A legacy registration has one name, which starts with the skill's id. */
static const Frame *legacy_registration(Case *t, const Locale *locale, const char *topic, const char *name)
{
    via_legacy(t);
    const char *named = fill(t, J({"data": {"name": {"@contains": "$1:$2"}}}), locale->skill, name);
    return first_frame(t, locale->sent, text(t, "%s %s", topic, named));
}

const Frame *registration_of(Case *t, Locale *locale, const char *intent)
{
    call_skill(
        t, fill(t, PY(kept[$1].register_intent_file("$2.intent", handler("$1.$2"))), locale->skill, intent));
    if (locale->legacy)
        return legacy_registration(t, locale, LEGACY_TEMPLATE, text(t, "%s.intent", intent));
    const char *selector = REGISTER_TEMPLATE J({"data": {"skill_id": $1, "intent_name": $2}});
    return first_frame(t, locale->sent, fill(t, selector, locale->skill, intent));
}

static const Frame *entity_registration_of(Case *t, Locale *locale, const char *entity)
{
    call_skill(t, fill(t, PY(kept[$1].register_entity_file("$2.entity")), locale->skill, entity));
    if (locale->legacy)
        return legacy_registration(t, locale, LEGACY_ENTITY, text(t, "%s_", entity));
    const char *selector = REGISTER_ENTITY J({"data": {"skill_id": $1, "entity_name": $2}});
    /* The skill may have sent one unasked as it loaded, which a later one replaces. */
    selector = fill(t, selector, locale->skill, entity);
    const Frame *last = first_frame(t, locale->sent, selector);
    EACH_FRAME (frame, all_frames(t, locale->sent, selector))
        last = frame;
    return last;
}

static const json_t *value_of(Case *t, const char *source)
{
    return json_at(try_python(t, host(t), source)->data, "value");
}

static const json_t *loaded_by_skill(Case *t, Locale *locale, const char *name, const char *role)
{
    if (g_str_equal(role, "voc"))
        return value_of(t, fill(t, PY(kept[$1].voc_list($2)), locale->skill, name));
    if (g_str_equal(role, "entity"))
        return json_at(entity_registration_of(t, locale, name)->data, "samples");
    const char *field = g_str_equal(role, "intent")     ? "samples"
                        : g_str_equal(role, "required") ? "required_slots"
                        : locale->legacy                ? "blacklisted_words"
                                                        : "blacklist";
    return json_at(registration_of(t, locale, name)->data, field);
}

/* A loader that the library lacks must not pass for one that refuses, so finding it is a control. */
static const json_t *loaded_by_library(Case *t, Locale *locale, const char *name, const char *role)
{
    const char *kind = g_str_equal(role, "voc")        ? "vocabulary"
                       : g_str_equal(role, "required") ? "required_keywords"
                                                       : role;
    run_python(t, host(t), fill(t, PY(read = getattr(locales[$1], "load_$2")), locale->skill, kind));
    return value_of(t, fill(t, PY(read($1, "en-US")), name));
}

const json_t *rendered(Case *t, Locale *locale, const char *dialog, const char *values)
{
    const json_t *speech;
    if (loader_is_library(t)) {
        run_python(
            t, host(t),
            fill(t, PY(from ovos_spec_tools import render; read = locales[$1].load_dialog), locale->skill));
        speech = value_of(t, fill(t, PY(render(read($1, "en-US"), $2, locales[$3].vocabularies("en-US"))),
                                  dialog, parse(t, values), locale->skill));
    } else {
        Scope *spoken = watch(t);
        call_skill(t, fill(t, PY(kept[$1].speak_dialog($2, $3)), locale->skill, dialog, parse(t, values)));
        speech = json_at(first_frame(t, spoken, in_any_dialect(t, SPEAK))->data, "utterance");
    }
    /* A skill says the name of a dialog that it does not have. */
    return speech && g_strcmp0(json_string_value(speech), dialog) != 0 ? speech : json_null();
}

const json_t *loaded(Case *t, Locale *locale, const char *file)
{
    const char *role = strrchr(file, '.') + 1, *name = text(t, "%.*s", (int)(role - 1 - file), file);
    if (g_str_equal(role, "dialog")) {
        const json_t *speech = rendered(t, locale, name, NULL);
        return json_is_null(speech) ? speech : parse(t, fill(t, J([$1]), speech));
    }
    if (g_str_equal(role, "prompt"))
        return loaded_by_library(t, locale, name, role) ?: json_null();
    return loader_is_library(t) ? sorted_texts(t, loaded_by_library(t, locale, name, role))
                                : sample_set(t, loaded_by_skill(t, locale, name, role));
}

void(expect_nothing)(Case *t, const char *label, const json_t *value, const char *seen)
{
    expect_text(t, label, json_is_null(value) ? NULL : seen, NULL);
}

const json_t *lint_findings(Case *t, const char *folder)
{
    return run_python(t, host(t),
                      fill(t, PY(from ovos_spec_tools.lint import lint_locale; lint_locale($1)), folder));
}
