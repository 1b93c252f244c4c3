/* What can be judged of any skill under --subject, with no knowledge of what it is for: what it emits while
 * it loads and unloads. */
#include "subjects/sentences.h"
#include "subjects/tour.h"

#define INTENT_REGISTRATIONS REGISTER_TEMPLATE "|" REGISTER_KEYWORD
#define SAMPLES J({"@all": [{"@first": "@any"}, {"@each": "@text"}]})

static Scope *registering(Case *t, const char *topics)
{
    Scope *all = while_loading(t, loaded_subject(t));
    if (first_frame(t, all, topics)->missing)
        absent(t, text(t, "it sends nothing on %s", topics));
    return all;
}

static void expect_each_registration(Case *t, const char *topics, const char *label, const char *pattern)
{
    let(t, "samples", parse(t, SAMPLES));
    expect_each(t, label, registering(t, topics), topics, pattern);
}

/* `fault` says whether one registration has it; the finding names the intents. */
static void expect_no_intent_has(Case *t, const char *topics, const char *label,
                                 bool (*fault)(Case *t, const json_t *payload))
{
    const json_t *account = loaded_subject(t);
    EACH_FRAME (frame, all_frames(t, registering(t, topics), topics))
        judge_part(t, NULL, label,
                   fault(t, frame->data) ? &(Defect){field(frame->data, "intent_name"), label,
                                                     own_path(account, field(account, "place.file")),
                                                     .line = field_int(account, "place.line")}
                                         : NULL);
}

/* While it loads and, where they may run, in its handlers. */
static Scope *all_that_it_sends(Case *t)
{
    loaded_subject(t);
    if (json_is_true(json_at(subject_of(t), "sandboxed")))
        tour_of_subject(t);
    return between(t, 0, now());
}

SUITE("MSG-1/2.1/topic-syntax", ANY_SKILL)
{
    expect_each(t, "each topic is well formed", all_that_it_sends(t), "* from skills",
                J({"type": {"@regex": "\\A[A-Za-z0-9_-]+([.:][A-Za-z0-9_-]+)*\\z"}}));
}

SUITE("MSG-1/3.3/no-empty-identifier", ANY_SKILL)
{
    expect_each(t, "no frame has an empty source or destination", all_that_it_sends(t), "* from skills",
                J({"context": {"source": {"@not": ""}, "destination": {"@not": ""}}}));
}

SUITE("PIPELINE-1/7.3/reserved-name-not-indexed", ANY_SKILL)
{
    expect_each_registration(t, INTENT_REGISTRATIONS, "it registers no reserved name", J({
        "data": {"intent_name": {"@not": {"@either": ["converse", "response", "stop", "fallback", "common_query"]}}}}));
}

SUITE("INTENT-4/3.1/skill-stamps-its-id", ANY_SKILL)
{
    expect_each_registration(t, INTENT_REGISTRATIONS "|" REGISTER_ENTITY, "each registration has its id",
                             J({"context": {"skill_id": "$subject"}}));
}

SUITE("INTENT-4/3.2/identity-fields", ANY_SKILL)
{
    expect_each_registration(t, INTENT_REGISTRATIONS, "each names the skill, the intent and the language",
                             J({
                                 "data": {"skill_id": {"@all": ["$subject", {"@regex": "^[^:]+$"}]}, "intent_name": {"@regex": "^[^:]+$"},
                                          "lang": "@text"}}));
}

SUITE("INTENT-4/5/skill-sends-keyword-payload", ANY_SKILL)
{
    let(t, "samples", parse(t, SAMPLES));
    let(t, "vocabularies", parse(t, J({"@each": {"name": "@text", "samples": "$samples"}})));
    expect_each_registration(t, REGISTER_KEYWORD, "each vocabulary has a name and samples", J({
        "data": {"required": {"@either": ["@absent", "$vocabularies"]},
                 "optional": {"@either": ["@absent", "$vocabularies"]},
                 "excluded": {"@either": ["@absent", "$vocabularies"]},
                 "one_of": {"@either": ["@absent", {"@each": "$vocabularies"}]}}}));
}

SUITE("INTENT-4/6/skill-sends-template-payload", ANY_SKILL)
{
    expect_each_registration(t, REGISTER_TEMPLATE, "each intent has templates",
                             J({"data": {"samples": "$samples"}}));
}

static bool requires_undeclared_slot(Case *t, const json_t *payload)
{
    EACH_ITEM (slot, json_at(payload, "required_slots"))
        if (!has_text(slots_of_templates(t, json_at(payload, "samples")), field(slot, "")))
            return true;
    return false;
}

SUITE("INTENT-4/6.1/skill-requires-declared-slots", ANY_SKILL)
{
    expect_no_intent_has(t, REGISTER_TEMPLATE, "each required slot is in a template",
                         requires_undeclared_slot);
}

SUITE("INTENT-4/7/skill-sends-entity-payload", ANY_SKILL)
{
    expect_each_registration(t, REGISTER_ENTITY, "each entity has a name and values", J({
        "data": {"skill_id": "$subject", "entity_name": "@text", "lang": "@text", "samples": "$samples"}}));
}

SUITE("INTENT-4/8.4/skill-retracts", SKILL_SUITE(0), .spoils = true)
{
    loaded_subject(t);
    Scope *unloading = ending_at(t, watch(t), "detach_skill");
    try_python(t, host(t), PY(kept[$subject].shutdown()));
    run_python(t, host(t), PY(kept[$subject].default_shutdown()));
    expect(t, "unloading is announced", unloading, DEREGISTER_SKILL J({"data": {"skill_id": "$subject"}}));
}

static bool demands_nothing(Case *t, const json_t *payload)
{
    return matches(t, payload, J({"required": "@empty", "one_of": "@empty"}));
}

SUITE("INTENT-3/4.2/something-is-required", ANY_SKILL)
{
    expect_no_intent_has(t, REGISTER_KEYWORD, "each keyword intent demands a word", demands_nothing);
}

static bool gives_two_roles(Case *t, const json_t *payload)
{
    json_t *role_of = parse(t, "{}");
    for (const char *const *role = (const char *const[]){"required", "optional", "excluded", "one_of", NULL};
         *role; role++) {
        json_t *vocabularies = parse(t, "[]"), *item;
        size_t index;
        json_array_foreach (json_at(payload, *role), index, item)
            json_is_array(item) ? json_array_extend(vocabularies, item)
                                : json_array_append(vocabularies, item);
        json_array_foreach (vocabularies, index, item) {
            const char *name = json_text_at(item, "name") ?: "";
            if (json_object_get(role_of, name) &&
                g_strcmp0(json_string_value(json_object_get(role_of, name)), *role))
                return true;
            json_object_set_new(role_of, name, json_string(*role));
        }
    }
    return false;
}

SUITE("INTENT-3/4.2/one-role-per-vocabulary", ANY_SKILL)
{
    expect_no_intent_has(t, REGISTER_KEYWORD, "no vocabulary has two roles", gives_two_roles);
}
