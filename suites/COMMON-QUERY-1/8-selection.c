#include "COMMON-QUERY-1/contest.h"

/* The floor is 0.5 unless a deployment moves it. */
SUITE("COMMON-QUERY-1/8/confidence-floor", .profile = &with_short_contests)
{
    Contest below = open_contest(t, NULL);
    offer_answers(t, &below, 0.2, 0.49, 0.3);
    expect_text(t, "the best of answers below the floor loses", winning_answer(t, &below), "none");
    Contest level = open_contest(t, J({"session_id": "$session2"}));
    offer_answers(t, &level, 0.2, 0.5, 0.3);
    expect_text(t, "an answer at the floor wins", winning_answer(t, &level), "beta");
}

/* A plugin may leave the denied skill unasked, so nothing waits for its request. */
static Contest contest_without_alpha(Case *t, const char *session)
{
    Turn *turn = ask_question(t, QUESTION, merged(t, J({"blacklisted_skills": ["alpha"]}), session));
    Contest contest = await_contest(t, turn);
    claim_contest(t, &contest, "alpha", NULL);
    enter_contest(t, &contest, "beta gamma");
    /* The denylist that counts is the turn's, whatever session the answer carries. */
    respond_as(t, &contest, "alpha", "alpha", 1, J({"session": {"blacklisted_skills": "@absent"}}));
    let_stack_react(t);
    return contest;
}

SUITE("COMMON-QUERY-1/8/denylist", .profile = &with_short_contests)
{
    Contest contested = contest_without_alpha(t, NULL);
    offer_answers(t, &contested, 1, 0.6, 0.1);
    expect_text(t, "the best allowed answer wins", winning_answer(t, &contested), "beta");
    Contest uncontested = contest_without_alpha(t, J({"session_id": "$session2"}));
    offer_answers(t, &uncontested, 1, 0.1, 0.1);
    expect_text(t, "a denied answer loses though no other survives", winning_answer(t, &uncontested), "none");
}

SUITE("COMMON-QUERY-1/8/no-fast-win", .profile = &with_short_contests)
{
    Contest contest = open_contest(t, NULL);
    offer_answer(t, &contest, "alpha", 0.97);
    let_stack_react(t);
    let_time_pass(t, 0.25);
    offer_answer(t, &contest, "beta", 0.99);
    offer_answer(t, &contest, "gamma", 0.1);
    guard_timing(t, contest.opening->at, 0.8 * CONTEST_CEILING);
    expect_text(t, "a slower and surer answer wins", winning_answer(t, &contest), "beta");
}

SUITE("COMMON-QUERY-1/8/highest-confidence", .profile = &with_short_contests, .smoke = true)
{
    Contest contest = open_contest(t, NULL);
    offer_answer(t, &contest, "alpha", 0.7);
    let_stack_react(t);
    offer_answer(t, &contest, "beta", 0.8);
    let_stack_react(t);
    offer_answer(t, &contest, "gamma", 0.6);
    guard_timing(t, contest.opening->at, CONTEST_CEILING / 2);
    expect_text(t, "neither the first nor the last, but the surest", winning_answer(t, &contest), "beta");

    Contest close = open_contest(t, J({"session_id": "$session2"}));
    offer_answers(t, &close, 1, 0.999, 0.998);
    expect_text(t, "certainty beats what is just short of it", winning_answer(t, &close), "alpha");
}

SUITE("COMMON-QUERY-1/8/reranker", .profile = &with_reranker, .alone = true)
{
    Contest contest = open_contest(t, NULL);
    reserve_calls(t, "reranker.rerank");
    offer_answers(t, &contest, 0.9, 0.6, 0.2);
    Call *ranking = expect_call(t, "the reranker is consulted", "reranker.rerank");
    expect_match(t, "it gets the survivors, and only those", ranking->frame,
                 J({"data": {"options": {"@unordered": ["alpha", "beta"]}}}));
    answer(t, ranking, PY([(0.9, "beta"), (0.8, "alpha")]));
    expect_text(t, "its favourite wins", winning_answer(t, &contest), "beta");
}
