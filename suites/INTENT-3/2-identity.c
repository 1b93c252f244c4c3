#include "support/matchers.h"
#include "support/skill.h"

SUITE("INTENT-3/2/one-method-per-registration", .needs = CORE | SKILLS)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/light.voc", "$word\n");
    skill_file(t, "$skill", "locale/en-US/go.intent", "$word2 $word3\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_keywords(t, "$skill", "go", PY(IntentBuilder("go").require("light")));
    skill_intent(t, "$skill", "go");
    expect_match(t, "it holds no templates",
                 expect_one(t, "one keyword registration", sent, REGISTER_KEYWORD),
                 J({"data": {"intent_name": "go", "samples": "@absent"}}));
    expect_match(
        t, "it holds no vocabularies", expect_one(t, "one template registration", sent, REGISTER_TEMPLATE),
        J({"data": {"intent_name": "go", "required": "@absent", "optional": "@absent", "one_of": "@absent",
                    "excluded": "@absent"}}));
}

/* Neither intent is given a name, and their handlers share one. */
SUITE("INTENT-3/3/skill-names-each-intent", .needs = CORE | SKILLS)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/a.voc", "$word\n");
    skill_file(t, "$skill", "locale/en-US/b.voc", "$word2\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_keywords(t, "$skill", "handle", PY(IntentBuilder("").require("a")));
    skill_keywords(t, "$skill", "handle", PY(IntentBuilder("").require("b")));
    const char *topic = registration_topic(t, sent, REGISTER_KEYWORD);
    const Frame *first = given(t, "the first is registered", sent, topic);
    const Frame *second = given(t, "the second is registered", after(t, sent, first), topic);
    bool legacy = !g_str_equal(topic, REGISTER_KEYWORD); /* whose one name is qualified by the skill */
    expect_each(
        t, "each has an identity, with no colon in its name", sent, topic,
        legacy
            ? J({"data": {"name": {"@all": [{"@contains": "$skill:"}, {"@regex": "^[^:]+:[^:]+\\z"}]}}})
            : J({"data": {"skill_id": "$skill", "intent_name": {"@regex": "^[^:]+\\z"}, "lang": "@text"}}));
    const char *name = legacy ? "name" : "intent_name";
    expect_match(t, "the names differ", second,
                 fill(t, J({"data": {"$1": {"@not": $2}}}), name, json_at(first->data, name)));
}

SUITE("INTENT-3/3/names-are-per-skill", .needs = CORE, CASES(all_matchers))
{
    register_phrase(t, "$skill:play", "$word $word2", NULL);
    register_phrase(t, "$skill2:play", "$word3 $word4", NULL);
    register_phrase(t, "$skill.twin:play", "$word5 $word6", NULL);
    register_phrase(t, "$skill-twin:play", "$word7 $word8", NULL);
    let_matcher_catch_up(t);
    int reached = engine_reports(t, "$word5 $word6", "$skill.twin:play", NULL);
    reached += engine_reports(t, "$word7 $word8", "$skill-twin:play", NULL);
    expect_text(t, "ids that differ only in punctuation stay apart", text(t, "%d of 2", reached), "2 of 2");
    expect_dispatch(t, "the first skill's words reach it", "$word $word2", "$skill:play", NULL);
    expect_dispatch(t, "the second skill's words reach it", "$word3 $word4", "$skill2:play", NULL);
    expect_no_dispatch(t, "the second is no stand-in for the first", "$word $word2", "$skill2:play",
                       merged(t, top_tier(t), J({"blacklisted_skills": ["$skill"]})));
    expect_no_dispatch(t, "nor the first for the second", "$word3 $word4", "$skill:play",
                       merged(t, top_tier(t), J({"blacklisted_skills": ["$skill2"]})));
}

SUITE("INTENT-3/3/defined-per-language", .profile = &with_german, CASES(all_matchers))
{
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    /* The second language suppresses a word that the first one needs. */
    const char *suppression = matcher_takes_templates(t)
                                  ? J({"blacklist": ["$word2"]})
                                  : J({"excluded": [{"name": "x", "samples": ["$word2"]}]});
    register_phrase(t, "$skill:go", "$word3 $word4", merged(t, GERMAN, suppression));
    given_matchable(t, "$word3 $word4", "$skill:go", GERMAN);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the first language's words match in it", "$word $word2", "$skill:go", top_tier(t));
    expect_dispatch(t, "the second language's words match in it", "$word3 $word4", "$skill:go", GERMAN);
    expect_no_dispatch(t, "they do not match in the first", "$word3 $word4", "$skill:go", top_tier(t));
    expect_no_dispatch(t, "nor the first's in the second", "$word $word2", "$skill:go",
                       merged(t, top_tier(t), GERMAN));
    if (!matcher_takes_templates(t))
        return;

    const char *asking = J({"samples": ["$word5 {who} $word6"], "slot_blacklist": {"who": [$1]}});
    register_template(t, "$skill:ask", fill(t, asking, expand(t, "$word_he")));
    register_template(t, "$skill:ask", merged(t, fill(t, asking, expand(t, "$word_er")), GERMAN));
    let_matcher_catch_up(t);
    expect_value(t, "the first language keeps its slot blacklist",
                 given_slots(t, "$word5 $word_he $word6", "$skill:ask"), J({"who": "@absent"}));
    expect_value(t, "and does not gain the second's", given_slots(t, "$word5 $word_er $word6", "$skill:ask"),
                 J({"who": "$word_er"}));
}
