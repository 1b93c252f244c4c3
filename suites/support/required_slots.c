#include "support/required_slots.h"

void expect_required_slots_enforced(Case *t)
{
    register_template(t, "$skill:go", J({"samples": ["$word {what} $word2 {where}", "$word3 {what}"],
                                         "required_slots": ["what", "where"]}));
    given_matchable(t, "$word $word4 $word2 $word5", "$skill:go", NULL);
    expect_value(t, "a match has every required slot",
                 given_slots(t, "$word $word4 $word2 $word5", "$skill:go"),
                 J({"what": "$word4", "where": "$word5"}));

    expect_that(t, "the engine reports no match that lacks one",
                !engine_reports(t, "$word3 $word4", "$skill:go", J({"where": {"@not": "@text"}})), "a match");
    expect_no_dispatch(t, "nothing that lacks one is dispatched", "$word3 $word4", "$skill:go", TOP_TIER);
}

/* In the second, only a template that is itself malformed declares the slot. */
void expect_undeclared_required_slot_refused(Case *t)
{
    register_template(t, "$skill:go", J({"samples": ["$word {what}"], "required_slots": ["nowhere"]}));
    register_template(t, "$skill2:go",
                      J({"samples": ["$word2 $word3", "$word4 ( {what}"], "required_slots": ["what"]}));
    let_matcher_catch_up(t);
    expect_that(t, "declared nowhere: not indexed", !engine_reports(t, "$word $word5", "$skill:go", NULL),
                "a match");
    expect_that(t, "declared by a bad template: not indexed",
                !engine_reports(t, "$word2 $word3", "$skill2:go", NULL), "a match");
    expect_no_dispatch(t, "it is never dispatched", "$word $word5", "$skill:go", NULL);
}
