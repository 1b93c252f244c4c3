#include "INTENT-4/producer.h"
#include "support/declarations.h"

SUITE("INTENT-4/6/skill-sends-template-payload", .needs = CORE | SKILLS, .smoke = true)
{
    Scope *sent = make_producer(t);
    const Frame *registration = expect_one(t, "one template registration", sent, REGISTER_TEMPLATE);
    expect_match(t, "it holds the intent's files", registration, J({"data": {
        "samples": {"@unordered": ["$word_play {genre}", "$word_play $word_again"]},
        "blacklist": ["$word_trailer"], "slot_blacklist": {"@exact": {"genre": ["$word_it"]}},
        "required_slots": "@empty"}}));
    expect_none(t, "it is not sent as a keyword intent", sent,
                REGISTER_KEYWORD J({"data": {"intent_name": "play"}}));
}

SUITE("INTENT-4/6.1/blacklist-suppresses", .needs = CORE, CASES(template_senders))
{
    declare_intent(t, "$skill:go", J({"samples": ["$word {query}"], "blacklist": ["$word2"]}));
    given_matchable(t, "$word $word3", "$skill:go", NULL);
    given_dispatch(t, "$word $word3", "$skill:go", NULL);
    expect_no_dispatch(t, "a listed phrase suppresses the match", "$word $word2", "$skill:go", NULL);
}

SUITE("INTENT-4/6.1/required-slots-extracted", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["$word {what} $word2 {where}", "$word3 {what}"],
                                         "required_slots": ["what", "where"]}));
    given_matchable(t, "$word $word4 $word2 $word5", "$skill:go", NULL);
    expect_value(t, "a match has every required slot",
                 given_slots(t, "$word $word4 $word2 $word5", "$skill:go"),
                 J({"what": "$word4", "where": "$word5"}));
    expect_no_report(t, "the engine reports no match that lacks one", "$word3 $word4", "$skill:go",
                     J({"where": {"@not": "@text"}}));
    expect_no_dispatch(t, "nothing that lacks one is dispatched", "$word3 $word4", "$skill:go", top_tier(t));
}

SUITE("INTENT-4/6.1/slot-blacklist-unbinds", .needs = CORE, CASES(template_senders))
{
    declare_intent(t, "$skill:go",
                   J({"samples": ["$word {what} $word2 {where}"], "slot_blacklist": {"what": ["$word_it"]}}));
    register_template(t, "$skill2:go", J({"samples": ["$word5 {what} $word6"]}));
    given_matchable(t, "$word $word3 $word2 $word4", "$skill:go", NULL);
    expect_value(t, "another value binds", given_slots(t, "$word $word3 $word2 $word4", "$skill:go"),
                 J({"what": "$word3"}));
    expect_value(t, "a listed value binds only another slot",
                 given_slots(t, "$word $word_it $word2 $word_it", "$skill:go"),
                 J({"what": "@absent", "where": "$word_it"}));
    given_matchable(t, "$word5 $word3 $word6", "$skill2:go", NULL);
    expect_value(t, "another skill's slot of that name takes it",
                 given_slots(t, "$word5 $word_it $word6", "$skill2:go"), J({"what": "$word_it"}));
}

/* No engine knows the second type, and the third registration leaves its type to the template alone. */
SUITE("INTENT-4/6.1/slot-types-tolerated", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:known",
                      J({"samples": ["$word {duration:length}"], "slot_types": {"length": "duration"}}));
    register_template(
        t, "$skill:unknown",
        J({"samples": ["$word2 {$plain_type:length}"], "slot_types": {"length": "$plain_type"}}));
    register_template(t, "$skill:unsent", J({"samples": ["$word3 {duration:length}"]}));
    let_matcher_catch_up(t);
    static const char *const intents[][2] = {{"known", "$word"}, {"unknown", "$word2"}, {"unsent", "$word3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(intents); i++) {
        const char *name = intents[i][0], *intent = text(t, "$skill:%s", name);
        const char *utterance = text(t, "%s five minutes", intents[i][1]);
        if (!expect_dispatch(t, text(t, "%s type: indexed", name), utterance, intent, NULL)->missing)
            expect_value(t, text(t, "%s type: the bare name is filled", name),
                         given_slots(t, utterance, intent), J({"length": "five minutes"}));
    }
}

/* Makes $skill with the intent `go`, and gives the scope of what it sent. It is free to refuse the intent. */
static Scope *offer_intent(Case *t, const char *samples, const char *required)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/go.intent", samples);
    skill_file(t, "$skill", "locale/en-US/go.required", required);
    skill_file(t, "$skill", "locale/en-US/length.blacklist", "$word_it\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    try_python(t, host(t), PY(kept[$skill].register_intent_file("go.intent", handler("$skill.go"))));
    return sent;
}

SUITE("INTENT-4/6.1/skill-sends-bare-names", .needs = CORE | SKILLS)
{
    Scope *sent = offer_intent(t, "$word {what} $word2 {duration:length}\n", "length\n");
    const Frame *registration = given(t, "the skill registers", sent, REGISTER_TEMPLATE);
    expect_match(t, "slots go by their bare names", registration, J({"data": {
        "slot_blacklist": {"@exact": {"length": ["$word_it"]}},
        "required_slots": {"@either": ["@empty", ["length"]]}}}));
    expect_match(t, "any slot_types are the templates' own", registration,
                 J({"data": {"slot_types": {"@either": ["@empty", {"@exact": {"length": "duration"}}]}}}));
}

SUITE("INTENT-4/6.1/skill-sends-required-slots", .needs = CORE | SKILLS)
{
    Scope *sent = offer_intent(t, "$word {what} $word2 {where}\n$word {what}\n", "where\n");
    expect_match(t, "the .required file is carried", given(t, "the skill registers", sent, REGISTER_TEMPLATE),
                 J({"data": {"required_slots": ["where"]}}));
}

SUITE("INTENT-4/6.1/skill-requires-declared-slots", .needs = CORE | SKILLS)
{
    skill_file(t, "$skill", "locale/en-US/sibling.intent", "$word2 {what}\n");
    skill_file(t, "$skill", "locale/en-US/sibling.required", "what\n");
    Scope *sent = offer_intent(t, "$word {what}\n", "what\nnowhere\n");
    skill_intent(t, "$skill", "sibling");
    const Frame *sibling =
        given(t, "the skill registers", sent, REGISTER_TEMPLATE J({"data": {"intent_name": "sibling"}}));
    given_match(t, "a declared name is sent", sibling, J({"data": {"required_slots": ["what"]}}));
    expect_none(t, "an undeclared name is not sent", sent,
                REGISTER_TEMPLATE J({"data": {"required_slots": {"@has": "nowhere"}}}));
}

SUITE("INTENT-4/6.2/differing-slot-sets", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go",
                      J({"samples": ["$word {what}", "$word2 {who} $word3 {where}", "$word4 $word5"]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "one slot", "$word $word6", "$skill:go", NULL);
    expect_dispatch(t, "two other slots", "$word2 $word6 $word3 $word7", "$skill:go", NULL);
    expect_dispatch(t, "no slot", "$word4 $word5", "$skill:go", NULL);
}
