#include "subjects/loading.h"

#define LOAD_SECONDS 60
#define REST_SECONDS 10

const Profile for_skills = {.name = "skill", .needs = CORE | SKILLS, .unsplit = true};

/* A worker outlives its stacks, and its cases run one at a time. */
static json_t *steps_begun;

int deaths_at(const char *step)
{
    steps_begun = steps_begun ?: json_object();
    int deaths = (int)json_integer_value(json_object_get(steps_begun, step));
    json_object_set_new(steps_begun, step, json_integer(deaths + 1));
    return deaths;
}

void survived(const char *step)
{
    json_object_del(steps_begun, step);
}

static void describe(Case *t, json_t *account, const char *id)
{
    json_object_update(account, (json_t *)run_python(t, host(t), fill(t, PY(
        skill = kept[$1];
        {"bases": [base.__name__ for base in type(skill).__mro__], "place": witness.place_of(type(skill)),
         "resources": str(skill.res_dir),
         "handlers": {name: witness.place_of(code) for name, code in getattr(skill, "_intent_handlers", {}).items()}}), id)));
}

const json_t *load_skill(Case *t, const json_t *skill)
{
    const char *id = field(skill, "name");
    json_t *account = copy(t, run_python(t, host(t),
                                         fill(t, PY(
                                             import importlib.metadata, conform_witness as witness;
                                             package = importlib.metadata.distribution($1);
                                             entry = next(iter(package.entry_points.select(group=$2, name=$3)));
                                             {"site": str(package.locate_file("")), "code": str(package.locate_file($4)), "facts": witness.take()[:0],
                                              "files": sorted(str(file) for file in package.files if file.suffix != ".pyc")}), field(skill, "package"), field(skill, "group"), id,
                                              field(skill, "module"))));
    json_object_update(account, parse(t, fill(t, J({"loaded": false, "from": $1}), now())));
    if (deaths_at(id) >= (json_at(subject_of(t), "members") ? 1 : 2)) {
        json_object_set_new(account, "fatal", json_true());
        return account;
    }
    allow_seconds(t, 2 * LOAD_SECONDS);
    json_object_update(
        account, (json_t *)run_python(t, host(t), fill(t, PY(
            making = lambda: $1 in kept or kept.update({$1: entry.load()(skill_id=$1, bus=bus)});
            {"hung": not witness.finishes(making, $2), "loaded": $1 in kept, "facts": witness.take(), "threads": witness.threads($3)}), id, LOAD_SECONDS, field(account, "code"))));
    allow_seconds(t, 0);
    if (json_is_true(json_at(account, "loaded")))
        describe(t, account, id);
    let_stack_react(t);
    survived(id);
    json_object_set_new(account, "to", json_real(now()));
    return account;
}

static const char *load_subject(Case *t)
{
    json_t *account = copy(t, load_skill(t, subject_of(t)));
    /* Core takes registrations on several threads, and says nothing when it is done. */
    let_stack_rest(t, REST_SECONDS);
    json_object_set_new(account, "to", json_real(now()));
    return dump(t, account);
}

const json_t *subject_loading(Case *t)
{
    const json_t *account = parse(t, once(t, "how the subject loads", load_subject));
    given_value(t, "the host has tried to load it", account, J({"loaded": "@boolean"}));
    return account;
}

const json_t *loaded_subject(Case *t)
{
    const json_t *account = subject_loading(t);
    if (!json_is_true(json_at(account, "loaded")))
        absent(t, "the skill does not load; SKILL/1/loads says why");
    point_at(t, own_path(account, field(account, "place.file")), field_int(account, "place.line"));
    return account;
}

Scope *while_loading(Case *t, const json_t *account)
{
    return between(t, json_number_value(json_at(account, "from")), json_number_value(json_at(account, "to")));
}

bool subject_is_a(Case *t, const char *base)
{
    return has_text(json_at(loaded_subject(t), "bases"), base);
}

void require_sandbox(Case *t)
{
    if (!json_is_true(json_at(subject_of(t), "sandboxed")))
        cannot_judge(t,
                     "a skill's handlers run programs and write files, so they are run only in the sandbox");
}

const char *own_path(const json_t *account, const char *path)
{
    const char *site = field(account, "site");
    return g_str_has_prefix(path, site) && path[strlen(site)] == '/' ? path + strlen(site) + 1 : path;
}

static const char *judged_as(const json_t *skill, char *folder)
{
    EACH_ITEM (lang, json_at(skill, "langs"))
        if (g_ascii_strcasecmp(field(lang, ""), g_strdelimit(folder, "_", '-')) == 0)
            return field(lang, "");
    return NULL;
}

json_t *resources_of(Case *t, const json_t *account, const json_t *skill)
{
    const char *locale = text(
        t, "%s/locale/", own_path(account, json_text_at(account, "resources") ?: field(account, "code")));
    json_t *languages = parse(t, "{}");
    EACH_ITEM (path, json_at(account, "files")) {
        const char *below = g_str_has_prefix(field(path, ""), locale) ? field(path, "") + strlen(locale) : "";
        const char *lang = strchr(below, '/')
                               ? judged_as(skill, (char *)text(t, "%.*s", (int)strcspn(below, "/"), below))
                               : NULL;
        if (lang && !json_object_get(languages, lang))
            json_object_set_new(languages, lang, json_object());
        if (lang)
            json_array_append(list_at(json_object_get(languages, lang), strrchr(below, '/') + 1), path);
    }
    return languages;
}

const char *text_of_file(Case *t, const json_t *account, const char *path)
{
    const char *whole = text(t, "%s/%s", field(account, "site"), path);
    return read_file(t, as_template(t, whole)) ?: "";
}
