#include "support/declarations.h"

#include "support/skill.h"

#include <string.h>

#define PADACIOSO_BEHIND_SKILL                                                         \
    {                                                                                  \
        CASE("padacioso-real-skill", .needs = CORE | SKILLS, .packages = "padacioso"), \
            "ovos-padacioso-pipeline-plugin", REGISTER_TEMPLATE, "padacioso"           \
    }
#define PADATIOUS_BEHIND_SKILL                                                           \
    {                                                                                    \
        CASE("padatious-real-skill", .needs = CORE | SKILLS, .profile = &with_padatious, \
             .packages = "ovos-padatious"),                                              \
            "ovos-padatious-pipeline-plugin", REGISTER_TEMPLATE, "ovos_padatious"        \
    }
#define ADAPT_BEHIND_SKILL                                                                 \
    {                                                                                      \
        CASE("adapt-real-skill", .needs = CORE | SKILLS, .packages = "ovos-adapt-parser"), \
            "ovos-adapt-pipeline-plugin", REGISTER_KEYWORD, "ovos_adapt"                   \
    }

const Matcher template_senders[] = {PADACIOSO_MATCHER, PADATIOUS_MATCHER, PADACIOSO_BEHIND_SKILL,
                                    PADATIOUS_BEHIND_SKILL};
const Matcher keyword_senders[] = {ADAPT_MATCHER, ADAPT_BEHIND_SKILL};
const Matcher all_senders[] = {PADACIOSO_MATCHER,      PADATIOUS_MATCHER,      ADAPT_MATCHER,
                               PADACIOSO_BEHIND_SKILL, PADATIOUS_BEHIND_SKILL, ADAPT_BEHIND_SKILL};

static void write_lines(Case *t, const char *skill, const char *name, const char *role, const json_t *lines)
{
    const char *content = "";
    for (size_t i = 0; i < json_array_size(lines); i++)
        content = text(t, "%s%s\n", content, json_string_value(json_array_get(lines, i)));
    if (*content)
        skill_file(t, skill, text(t, "locale/en-US/%s.%s", name, role), as_template(t, content));
}

/* Writes the vocabularies, and gives their names. */
static json_t *write_vocabularies(Case *t, const char *skill, const json_t *descriptors)
{
    json_t *names = parse(t, "[]");
    for (size_t i = 0; i < json_array_size(descriptors); i++) {
        const json_t *descriptor = json_array_get(descriptors, i);
        write_lines(t, skill, json_text_at(descriptor, "name"), "voc", json_at(descriptor, "samples"));
        json_array_append(names, json_at(descriptor, "name"));
    }
    return names;
}

/* Gates go by the decorator, as authors write them. Its handler does nothing. */
static void declare_gated(Case *t, const char *skill, const json_t *gates)
{
    run_python(t, host(t),
               fill(t, PY(from ovos_workshop.decorators import intent_handler;
                          decorated = intent_handler(definition, **$1)(lambda self, message: None)), gates));
    make_skill_with(t, skill, PY({"handle": decorated}));
}

static void declare_keywords(Case *t, const char *skill, const char *name, const json_t *data,
                             const json_t *gates)
{
    json_t *groups = parse(t, "[]"), *one_of = json_at(data, "one_of");
    for (size_t i = 0; i < json_array_size(one_of); i++)
        json_array_append(groups, write_vocabularies(t, skill, json_array_get(one_of, i)));
    const json_t *required = write_vocabularies(t, skill, json_at(data, "required")),
                 *optional = write_vocabularies(t, skill, json_at(data, "optional")),
                 *excluded = write_vocabularies(t, skill, json_at(data, "excluded"));
    run_python(t, host(t),
               fill(t, PY(from ovos_workshop.intents import IntentBuilder; builder = IntentBuilder($1);
                          list(map(builder.require, $2)); list(map(builder.optionally, $3));
                          list(map(builder.exclude, $4)); groups = $5), name,
                    required, optional, excluded, groups));
    for (size_t i = 0; i < json_array_size(groups); i++)
        run_python(t, host(t), fill(t, PY(builder = builder.one_of(*groups[$1])), i));
    if (json_object_size(gates)) {
        run_python(t, host(t), PY(definition = builder));
        declare_gated(t, skill, gates);
        return;
    }
    make_skill(t, skill, PLAIN_SKILL, NULL);
    run_python(t, host(t), fill(t, PY(kept[$1].register_intent(builder, None)), skill));
}

static void declare_templates(Case *t, const char *skill, const char *name, const json_t *data,
                              const json_t *gates)
{
    write_lines(t, skill, name, "intent", json_at(data, "samples"));
    write_lines(t, skill, name, "blacklist", json_at(data, "blacklist"));
    const char *slot;
    json_t *values;
    json_object_foreach (json_at(data, "slot_blacklist"), slot, values)
        write_lines(t, skill, slot, "blacklist", values);
    if (json_object_size(gates)) {
        run_python(t, host(t), fill(t, PY(definition = "$1.intent"), name));
        declare_gated(t, skill, gates);
        return;
    }
    make_skill(t, skill, PLAIN_SKILL, NULL);
    /* Given "NAME.intent", older releases would keep the suffix in the intent's name. */
    run_python(t, host(t), fill(t, PY(kept[$1].register_intent_file($2, None)), skill, name));
}

void declare_intent(Case *t, const char *intent, const char *fields)
{
    if (!(matcher(t)->info.needs & SKILLS)) {
        announce(t, matcher(t)->topic, intent, fields, NULL);
        return;
    }
    const char *whole = expand(t, intent), *name = strchr(whole, ':') + 1;
    const char *skill = text(t, "%.*s", (int)(name - 1 - whole), whole);
    json_t *data = parse(t, fields), *gates = copy(t, NULL);
    for (const char *const *gate = (const char *const[]){"requires_context", "excludes_context", NULL}; *gate;
         gate++)
        if (json_at(data, *gate))
            json_object_set(gates, *gate, json_at(data, *gate));
    if (json_object_size(gates))
        leave_to_real_handler(t, intent);
    (matcher_takes_templates(t) ? declare_templates : declare_keywords)(t, skill, name, data, gates);
    let_matcher_catch_up(t); /* the first of its two registrations may match before the second has landed */
}

void declare_phrase(Case *t, const char *intent, const char *phrase, const char *fields)
{
    declare_intent(t, intent, merged(t, phrase_fields(t, matcher(t)->topic, intent, phrase), fields));
}

static const char *match_now(Case *t, const char *utterance)
{
    const Frame *reply = ask_for_intent(t, utterance, J({"lang": "en-US", "pipeline": [
        "ovos-padacioso-pipeline-plugin-high", "ovos-adapt-pipeline-plugin-high"]}));
    const char *intent = reply->missing ? "no reply" : json_text_at(reply->data, "intent.intent_name") ?: "no match";
    return g_str_has_suffix(intent, ".intent") ? text(t, "%.*s", (int)(strrchr(intent, '.') - intent), intent)
                                               : intent;
}

const char *settled_match(Case *t, const char *utterance, const char *wanted)
{
    const char *seen = match_now(t, utterance);
    if (g_str_equal(seen, expand(t, wanted)))
        return seen;
    let_stack_finish(t);
    return match_now(t, utterance);
}
