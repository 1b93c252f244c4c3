#include "support/fallback.h"

/* By priority the order is $skill_a, $skill_b, $skill_c. */
static const struct preference {
    CaseInfo info;
    const char *handlers, *votes, *winner;
} preferences[] = {
    {CASE("listed-before-unlisted"), J(["$skill_c"]), "+$skill_a +$skill_b / +$skill_c", "$skill_c:fallback"},
    {CASE("in-list-order"), J(["$skill_c", "$skill_b", "$skill_a"]), "+$skill_a / +$skill_b -$skill_c",
     "$skill_b:fallback"},
    {CASE("unlisted-by-priority"), J(["$skill_c"]), "+$skill_b / +$skill_a -$skill_c", "$skill_a:fallback"},
    {CASE("empty-list"), J([]), "+$skill_c +$skill_b / +$skill_a", "$skill_a:fallback"},
};

SUITE("FALLBACK-1/4/preference-leads", .needs = CORE, CASES(preferences))
{
    const struct preference *preference = case_row(t);
    fallback_poll.enlist(t, "$skill_a $skill_b $skill_c");
    const char *session = nested(t, "fallback_handlers", preference->handlers);
    expect_winner(t, "the first willing skill of that order wins",
                  run_poll(t, &fallback_poll, session, preference->votes), preference->winner);
}

SUITE("FALLBACK-1/4/denied-stage", .needs = CORE)
{
    given_rivals(t, &fallback_poll);
    let(t, "plugin", FALLBACK_PLUGIN);
    Turn *turn = run_or_skip_poll(t, &fallback_poll, J({"blacklisted_pipelines": ["$plugin"]}),
                                  "+$skill_a +$skill_b +$skill_c");
    expect_winner(t, "nothing is dispatched", turn, NO_MATCH);
    expect_none(t, "nobody is pinged", turn, any_ping(t, &fallback_poll));
}
