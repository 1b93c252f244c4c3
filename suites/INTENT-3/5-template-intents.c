#include "support/required_slots.h"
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
    expect_value_set_open(t, "$word_a $word_b $slot", "an unlisted value matches", "it fills the slot");
}

SUITE("INTENT-3/5.3/required-slots-bound", .needs = CORE, CASES(template_matchers))
{
    expect_required_slots_enforced(t);
}

SUITE("INTENT-3/5.3/undeclared-required-slot", .needs = CORE, CASES(template_matchers))
{
    expect_undeclared_required_slot_refused(t);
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
