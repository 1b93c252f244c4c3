#include "COMMON-QUERY-1/contest.h"

/* The floor is 0.5 unless a deployment moves it. */
SUITE("COMMON-QUERY-1/8/confidence-floor", .profile = &with_short_contests)
{
    Contest below = open_contest(t, NULL);
    offer_answers(t, &below, 0.2, 0.49, 0.3);
    expect_answer(t, "the best of answers below the floor loses", &below, "none");
    Contest level = open_contest(t, J({"session_id": "$session2"}));
    offer_answers(t, &level, 0.2, 0.5, 0.3);
    expect_answer(t, "an answer at the floor wins", &level, "beta");
}

/* A plugin may leave the denied skill unasked, so nothing waits for its request. */
static Contest contest_without_alpha(Case *t, const char *session)
{
    contests_are_legacy(t);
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
    expect_answer(t, "the best allowed answer wins", &contested, "beta");
    Contest uncontested = contest_without_alpha(t, J({"session_id": "$session2"}));
    offer_answers(t, &uncontested, 1, 0.1, 0.1);
    expect_answer(t, "a denied answer loses though no other survives", &uncontested, "none");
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
    expect_answer(t, "a slower and surer answer wins", &contest, "beta");
}

SUITE("COMMON-QUERY-1/8/highest-confidence", .profile = &with_short_contests, .smoke = true)
{
    Contest contest = open_contest(t, NULL);
    offer_answer(t, &contest, "alpha", 0.7);
    let_stack_react(t);
    offer_answer(t, &contest, "beta", 0.8);
    let_stack_react(t);
    offer_answer(t, &contest, "gamma", 0.6);
    guard_contest(t, &contest);
    expect_answer(t, "neither the first nor the last, but the surest", &contest, "beta");
}

SUITE("COMMON-QUERY-1/8/reranker", .profile = &with_reranker, .alone = true)
{
    contests_are_legacy(t);
    reserve_calls(t, "reranker.rerank");
    Contest contest = open_contest(t, NULL);
    offer_answers(t, &contest, 0.9, 0.6, 0.2);
    Call *ranking = expect_call(t, "the reranker is consulted", "reranker.rerank");
    expect_value(t, "it gets the survivors, and only those", ranking->args,
                 J({"options": {"@unordered": ["alpha", "beta"]}}));
    answer(t, ranking, PY([(0.9, "beta"), (0.8, "alpha")]));
    expect_answer(t, "its favourite wins", &contest, "beta");
}
