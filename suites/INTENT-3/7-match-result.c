#include "support/matchers.h"
#include "support/skill.h"

/* The value is one that an engine might be tempted to turn into a number. */
SUITE("INTENT-3/7/match-result", .needs = CORE, CASES(all_matchers))
{
    if (matcher_takes_templates(t))
        register_template(t, "$skill:go", J({"samples": ["$word {number:amount}"]}));
    else
        register_keyword(
            t, "$skill:go",
            J({"required": [{"name": "amount", "samples": ["$word 42"]}], "optional": [], "one_of": [],
               "excluded": []}));
    let(t, "amount", matcher_takes_templates(t) ? "42" : expand(t, "$word 42"));
    let_matcher_catch_up(t);
    if (expect_dispatch(t, "the label is the qualified name", "$word 42", "$skill:go", NULL)->missing)
        return;
    const json_t *slots = given_slots(t, "$word 42", "$skill:go");
    expect_value(t, "the value is text, under its name", slots, J({"amount": "$amount"}));
    expect_value(t, "it is under that name in some form", slot_in_some_form(t, slots, "amount"),
                 J("$amount"));
    expect_text(t, "the map holds slots alone", json_object_size(slots) == 1 ? "one key" : "other keys",
                "one key");
}

SUITE("INTENT-3/7/routed-to-one-handler", .needs = CORE | SKILLS)
{
    skill_file(t, "$skill", "locale/en-US/what.voc", "$word4\n");
    skill_file(t, "$skill2", "locale/en-US/what.voc", "$word4\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    make_skill(t, "$skill2", PLAIN_SKILL, NULL);
    skill_keywords(t, "$skill", "play", PY(IntentBuilder("play").require("what")));
    skill_keywords(t, "$skill2", "play", PY(IntentBuilder("play").require("what")));
    skill_keywords(t, "$skill2", "play_on", PY(IntentBuilder("play_on").require("what")));
    Turn *turn = say(t, "$word4", J({"pipeline": ["first"]}));
    claim_with(t, given_call(t, "first.match"), "$skill2:play", J({"match_data": {"what": "$word4"}}));
    const Frame *call = expect_one(t, "its handler runs once", turn, "call $skill2.play");
    expect_none(t, "no other handler runs", turn, "call $skill.play|$skill2.play_on");
    expect_match(t, "the handler gets the slots", call, nested(t, "data.message.data", J({
        "@either": [{"slots": {"what": "$word4"}}, {"slots": "@absent", "what": "$word4"}]})));
}
