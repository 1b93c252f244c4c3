/* All the skills of a run in one core. No handler runs: core only says what it would match. */
#include "subjects/intents.h"
#include "subjects/turns.h"

#define REST_SECONDS 120
#define MOST_THIEVES 4

static const Profile together = {
    .name = "together", .needs = CORE | SKILLS, .unsplit = true, .boot_seconds = 600};

/* [{"said", "lang", "file", "line"}]: its examples, its golden rows, and the sentences of its intents. */
static const json_t *utterances_of(Case *t, const json_t *account, const json_t *skill)
{
    json_t *all = examples_of(t, account, skill), *distinct = parse(t, "[]");
    const json_t *resources = resources_of(t, account, skill);
    EACH_ITEM (row, json_at(skill, "golden"))
        if (json_text_at(row, "intent"))
            json_array_append_new(all, json_pack("{s:O, s:O, s:O, s:O}", "said", json_at(row, "utterance"),
                                                 "lang", json_at(row, "lang"), "file", json_at(row, "file"),
                                                 "line", json_at(row, "line")));
    EACH_ITEM (intent, intents_of(t, account, skill)) {
        const json_t *file = json_at(json_object_get(json_object_get(resources, field(intent, "lang")),
                                                     text(t, "%s.intent", field(intent, "name"))),
                                     "0");
        EACH_ITEM (said, json_at(intent, "needs") ? NULL : json_at(intent, "sentences"))
            json_array_append_new(all, json_pack("{s:O, s:O, s:O*}", "said", said, "lang",
                                                 json_at(intent, "lang"), "file", file));
    }
    EACH_ITEM (one, all)
        if (item_like(all, one, NAMES("said", "lang")) == one)
            json_array_append(distinct, one);
    return distinct;
}

static const char *skill_of(Case *t, const json_t *winner)
{
    const char *name = field(winner, "intent_name");
    return winner ? json_text_at(winner, "skill_id") ?: text(t, "%.*s", (int)strcspn(name, ":"), name) : NULL;
}

/* The proof of a theft is that the utterance reaches its owner once those who take it are denied. */
static void judge_utterance(Case *t, const json_t *account, const json_t *skill, const json_t *utterance)
{
    const char *label = "no other skill takes its utterances", *owner = field(skill, "name"),
               *said = field(utterance, "said"), *lang = field(utterance, "lang");
    const json_t *stages = json_at(subject_of(t), "stages"), *first = winner_for(t, said, lang, stages, NULL),
                 *winner = first;
    json_t *session = parse(t, J({"blacklisted_skills": []})),
           *denied = json_at(session, "blacklisted_skills");
    while (winner && !g_str_equal(skill_of(t, winner), owner) && json_array_size(denied) < MOST_THIEVES &&
           !has_text(denied, skill_of(t, winner))) {
        json_array_append_new(denied, json_text(skill_of(t, winner)));
        winner = winner_for(t, said, lang, stages, session);
    }
    if (g_strcmp0(skill_of(t, winner), owner) != 0)
        return;
    const char *file = json_text_at(utterance, "file");
    Defect theft = {
        text(t, "%s goes to %s", as_said(t, utterance), field(first, "intent_name")),
        text(t, "%s, which it reaches when %s is denied", field(winner, "intent_name"), skill_of(t, first)),
        file ?: own_path(account, field(account, "place.file")),
        file ? field_int(utterance, "line") ?: 1 : field_int(account, "place.line"),
        .theft = parse(
            t,
            fill(t, J({"utterance": $1, "lang": $2, "owner": $3, "thief": $4, "matcher": $5, "denied": $6}),
                 json_at(utterance, "said"), lang, json_at(winner, "intent_name"),
                 json_at(first, "intent_name"), json_at(first, "intent_service"), denied))};
    judge_part(t, owner, label, winner == first ? NULL : &theft);
}

SUITE("SKILL/5/keeps-its-utterances", .subject_only = true, .subjects = FLEET_GROUP, .profile = &together,
      .alone = true)
{
    require_sandbox(t);
    const json_t *skills = json_at(subject_of(t), "members");
    json_t *accounts = parse(t, "[]");
    EACH_ITEM (skill, skills)
        json_array_append(accounts, (json_t *)load_skill(t, skill));
    let_stack_rest(t, REST_SECONDS);
    given_trained(t, json_at(subject_of(t), "stages"));
    EACH_ITEM (skill, skills) {
        const json_t *account = json_array_get(accounts, skill_index);
        bool loaded = json_is_true(json_at(account, "loaded"));
        EACH_ITEM (utterance, loaded ? utterances_of(t, account, skill) : NULL)
            judge_utterance(t, account, skill, utterance);
        if (!part_is_judged(t, field(skill, "name")))
            skip_part(t, field(skill, "name"),
                      loaded ? "none of its utterances reaches it through these matchers"
                             : "it does not load");
    }
}
