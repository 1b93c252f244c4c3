#include "support/value_sets.h"

SUITE("INTENT-3/5.1/templates-are-expanded", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["($word|$word2 $word3) [$word4] $word5"]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "the first branch, with the optional word", "$word $word4 $word5", "$skill:go", NULL);
    expect_dispatch(t, "the second branch, without it", "$word2 $word3 $word5", "$skill:go", NULL);
    expect_dispatch(t, "the first branch, without it", "$word $word5", "$skill:go", NULL);
    expect_dispatch(t, "the second branch, with it", "$word2 $word3 $word4 $word5", "$skill:go", NULL);
}

/* The shorter template fits the longer utterance too, but less well. */
SUITE("INTENT-3/5.1/slots-of-the-best-template", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["$word {query}", "$word {query} $word2 {engine}"]}));
    given_matchable(t, "$word $word3", "$skill:go", NULL);
    expect_value(t, "one slot", given_slots(t, "$word $word3 $word4", "$skill:go"),
                 J({"query": "$word3 $word4", "engine": "@absent"}));
    expect_value(t, "two slots", given_slots(t, "$word $word3 $word2 $word4", "$skill:go"),
                 J({"query": "$word3", "engine": "$word4"}));
}

SUITE("INTENT-3/5.2/hints-are-not-closed", .needs = CORE, CASES(template_matchers))
{
    expect_value_set_open(t, SLOT_LAST, "an unlisted value matches", "it fills the slot");
}

SUITE("INTENT-3/5.3/required-slots-bound", .needs = CORE, CASES(template_matchers))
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

SUITE("INTENT-3/5.3/undeclared-required-slot", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["$word {what}"], "required_slots": ["nowhere"]}));
    register_template(t, "$skill2:go",
                      J({"samples": ["$word2 $word3", "$word4 ( {what}"], "required_slots": ["what"]}));
    let_matcher_catch_up(t);
    expect_no_report(t, "declared nowhere: not indexed", "$word $word5", "$skill:go", NULL);
    expect_no_report(t, "declared by a bad template: not indexed", "$word2 $word3", "$skill2:go", NULL);
    expect_no_dispatch(t, "it is never dispatched", "$word $word5", "$skill:go", NULL);
}

SUITE("INTENT-3/5.5/blacklist-suppresses", .needs = CORE, CASES(template_matchers))
{
    register_template(
        t, "$skill:go",
        J({"samples": ["$word {query}", "$word2 $word_x"], "blacklist": ["$word_x", "$word_y $word_z"]}));
    register_template(t, "$skill:other", J({"samples": ["$word3 {query}"]}));
    register_template(t, "$skill2:go", J({"samples": ["$word5 {query}"]}));
    let_matcher_catch_up(t);
    given_dispatch(t, "$word $word4", "$skill:go", NULL);
    expect_no_dispatch(t, "even an exact template is suppressed", "$word2 $word_x", "$skill:go", NULL);
    expect_no_dispatch(t, "so is a phrase inside a slot", "$word $word4 $word_y $word_z", "$skill:go", NULL);
    expect_dispatch(t, "part of a phrase is harmless", "$word $word_y", "$skill:go", NULL);
    expect_dispatch(t, "part of a word is harmless", "$word ${word_x}s", "$skill:go", NULL);
    expect_dispatch(t, "another intent is not suppressed", "$word3 $word_x", "$skill:other", NULL);
    expect_dispatch(t, "nor is another skill's of that name", "$word5 $word_x", "$skill2:go", NULL);
}
