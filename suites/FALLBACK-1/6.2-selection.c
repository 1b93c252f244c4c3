#include "support/fallback.h"

SUITE("FALLBACK-1/6.2/first-willing-in-the-pool", .needs = CORE)
{
    const char *session = fallback_poll.enlist(t, "$skill_c $skill_b $skill_a");
    expect_winner(t, "a slow claim beats a faster one of lower rank",
                  run_poll(t, &fallback_poll, session, "+$skill_a / -$skill_c / +$skill_b"),
                  "$skill_b:fallback");
}

SUITE("FALLBACK-1/6.2/nobody-willing", .needs = CORE)
{
    given_rivals(t, &fallback_poll);
    reserve_calls(t, "first.match");
    Turn *turn = run_poll(t, &fallback_poll, with_stages(t, NULL, FALLBACK_PLUGIN "-medium first"),
                          "-$skill_a -$skill_b -$skill_c");
    dismiss(t, expect_call(t, "the next stage is asked", "first.match"));
    expect_winner(t, "the turn ends unmatched", turn, NO_MATCH);
}

SUITE("FALLBACK-1/6.3/match-shape", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = run_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill_a $skill"), "-$skill_a +$skill");
    given_winner(t, "the claimant wins", turn, "$skill:fallback");
    const Frame *match = given(t, "the match is announced", turn, MATCHED);
    expect_match(t, "the skill, the language and the first candidate", match,
                 J({"data": {"skill_id": "$skill", "lang": "$poll_lang", "utterance": "$word"}}));
    expect_match(t, "the intent's name", match,
                 J({"data": {"intent_name": {"@either": ["fallback", "$skill:fallback"]}}}));
    expect_match(t, "no slots", match, J({"data": {"slots": "@empty"}}));
}
