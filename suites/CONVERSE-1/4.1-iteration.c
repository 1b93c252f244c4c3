#include "CONVERSE-1/converse.h"

#define THEN_A_PUPPET CONVERSE_PLUGIN " first"

SUITE("CONVERSE-1/4.1/response-mode-comes-first", .needs = CORE)
{
    Turn *turn = say_to(t, &converse_poll,
                        with_stages(t, awaiting_response(t, "$skill $skill_holder"), THEN_A_PUPPET));
    expect_winner(t, "the holder gets the utterance", turn, "$skill_holder:response");
    expect_none(t, "nobody is polled", turn, any_ping(t, &converse_poll));
    expect_none(t, "no later stage runs", turn, "call first.match");

    turn = say_to(t, &converse_poll, awaiting_response(t, "$skill_holder $skill"));
    expect_winner(t, "so does one at the head of the list", turn, "$skill_holder:response");
}

SUITE("CONVERSE-1/4.1/expired-mode-is-inert", .needs = CORE)
{
    const char *session = awaiting_response(t, "$skill $skill_holder");
    given_winner(t, "a live mode is delivered", say_to(t, &converse_poll, session), "$skill_holder:response");

    session = with_response_mode(t, session, "$skill_holder", -2);
    expect_winner(t, "the poll decides instead",
                  run_or_skip_poll(t, &converse_poll, session, "+$skill -$skill_holder"), "$skill:converse");
    expect_winner(t, "with no claim nothing is delivered",
                  run_or_skip_poll(t, &converse_poll, session, "-$skill -$skill_holder"), NO_MATCH);
}

static const struct contest {
    CaseInfo info;
    const char *handlers, *votes;
} contests[] = {
    {CASE("slower-but-more-recent", .smoke = true), "$skill_c $skill_b $skill_a",
     "+$skill_a / -$skill_c / +$skill_b"},
    {CASE("head-answers-last"), "$skill_b $skill_c $skill_a", "+$skill_a +$skill_c / +$skill_b"},
    {CASE("only-the-tail-claims"), "$skill_c $skill_a $skill_b", "-$skill_c -$skill_a / +$skill_b"},
    {CASE("tie"), "$skill_b=10 $skill_a=10 $skill_c=10", "+$skill_c / +$skill_b / +$skill_a"},
};

SUITE("CONVERSE-1/4.1/first-claimer-in-the-list", .needs = CORE, CASES(contests))
{
    const struct contest *contest = case_row(t);
    expect_winner(t, "the claimer nearest the head wins",
                  run_poll(t, &converse_poll, recent_skills(t, contest->handlers), contest->votes),
                  "$skill_b:converse");
}

SUITE("CONVERSE-1/4.1/polls-in-parallel", .needs = CORE)
{
    Turn *turn = run_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill_b $skill_c"), "+$skill_c");
    expect_winner(t, "the tail is heard while the head is still silent", turn, "$skill_c:converse");
}

SUITE("CONVERSE-1/4.1/denied-claim-passed-over", .needs = CORE)
{
    const char *session =
        merged(t, recent_skills(t, "$skill_denied $skill"), J({"blacklisted_skills": ["$skill_denied"]}));
    Poll *poll = open_poll(t, &converse_poll, session);
    expect_winner(t, "the next claimer wins", cast_votes(t, poll, "+$skill_denied / +$skill"),
                  "$skill:converse");
    expect_match(t, "the denied owner is still among those polled", poll->ping,
                 lists_owner(t, "$skill_denied"));
}

SUITE("CONVERSE-1/4.1/no-claim-no-match", .needs = CORE)
{
    reserve_calls(t, "first.match");
    Turn *turn =
        run_poll(t, &converse_poll, with_stages(t, recent_skills(t, "$skill_a $skill_b"), THEN_A_PUPPET),
                 "-$skill_a -$skill_b");
    dismiss(t, expect_call(t, "the next stage is asked", "first.match"));
    expect_winner(t, "nothing is dispatched", turn, NO_MATCH);

    turn = say_to(t, &converse_poll, with_stages(t, NULL, THEN_A_PUPPET));
    dismiss(t, expect_call(t, "so it is when there is nobody to poll", "first.match"));
    await_frame(t, turn, END_MARKER);
}
