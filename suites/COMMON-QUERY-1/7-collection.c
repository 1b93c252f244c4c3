#include "COMMON-QUERY-1/contest.h"

/* Nobody responds, so a plugin that asked one claimant after another would not get to the second. */
SUITE("COMMON-QUERY-1/7.1/request-per-claimant", .profile = &with_short_contests, .seconds = 3)
{
    bool legacy = contests_are_legacy(t);
    Turn *turn = ask_question(t, QUESTION, NULL);
    Contest contest = {turn, legacy, given(t, "a contest opens", turn, legacy ? LEGACY_QUERY : QUERY_PING)};
    reply_to(t, contest.opening, QUERY_PONG,
             J({"utterance": "who invented the $word", "skill_id": "gamma", "can_answer": false}), NULL);
    claim_contest(t, &contest, "alpha", NULL);
    claim_contest(t, &contest, "beta", NULL);
    guard_timing(t, contest.opening->at, 0.4);
    winning_answer(t, &contest);

    let(t, "contest", json_at(contest.opening->context, "utterance_id"));
    const Frame *alpha =
        expect_one(t, "one request for alpha", turn, QUERY_REQUEST J({"data": {"skill_id": "alpha"}}));
    const Frame *beta =
        expect_one(t, "one request for beta", turn, QUERY_REQUEST J({"data": {"skill_id": "beta"}}));
    expect_none(t, "none for a skill that did not claim", turn,
                QUERY_REQUEST J({"data": {"skill_id": "gamma"}}));
    if (alpha->missing || beta->missing)
        return;
    expect_text(t, "they go out together",
                ABS(alpha->at - beta->at) < CONTEST_CEILING / 2 ? "together" : "one after the other",
                "together");
    expect_each(
        t, "each has the utterance and the contest", turn, QUERY_REQUEST,
        J({"data": {"utterance": "who invented the $word"}, "context": {"utterance_id": "$contest"}}));
    expect_none(t, "they are no dispatches", turn, HANDLER_START);
}

SUITE("COMMON-QUERY-1/7.1.1/unrequested-response", .profile = &with_short_contests, .seconds = 3)
{
    Contest contest = open_contest(t, NULL);
    offer_answer(t, &contest, "intruder", 1);
    let_stack_react(t);
    offer_answers(t, &contest, 0.1, 0.6, 0.1);
    expect_text(t, "a claimant's answer wins", winning_answer(t, &contest), "beta");
}

/* gamma promises an answer in a minute, and claims again late in the window. */
SUITE("COMMON-QUERY-1/7.2/ceiling", .profile = &with_short_contests, .seconds = 3)
{
    Contest contest = await_contest(t, ask_question(t, QUESTION, NULL));
    reply_to(t, contest.opening, QUERY_PONG,
             J({"utterance": "who invented the $word", "skill_id": "gamma", "can_answer": true,
                "latency_ms": 60000}), NULL);
    enter_contest(t, &contest, "alpha beta gamma");
    double start = contest.legacy ? contest.opening->at : first_frame(t, contest.turn, QUERY_REQUEST)->at;
    offer_answer(t, &contest, "alpha", 0.6);
    offer_answer(t, &contest, "beta", 0.7);
    guard_timing(t, contest.opening->at, CONTEST_CEILING / 2);
    let_time_pass(t, start + 0.8 * CONTEST_CEILING - now());
    claim_contest(t, &contest, "gamma", NULL);
    expect_contest_ends_by(t, "the contest ends at the ceiling", &contest, start + CONTEST_CEILING + 0.25);
    expect_text(t, "the answers that came decide it", winning_answer(t, &contest), "beta");
}

static const struct last_skill {
    CaseInfo info;
    bool claims;
    const char *answer;
} last_skills[] = {
    {CASE("all-answer"), true, "gamma"},
    {CASE("one-declines"), true, NULL},
    {CASE("one-never-claims"), false, NULL},
};

SUITE("COMMON-QUERY-1/7.2/early-termination", .profile = &with_short_contests, CASES(last_skills))
{
    const struct last_skill *gamma = case_row(t);
    Contest contest = await_contest(t, ask_question(t, QUESTION, NULL));
    enter_contest(t, &contest, gamma->claims ? "alpha beta gamma" : "alpha beta");
    offer_answer(t, &contest, "alpha", 0.6);
    offer_answer(t, &contest, "beta", 0.7);
    if (gamma->claims)
        respond_as(t, &contest, "gamma", gamma->answer, 0.6, NULL);
    guard_timing(t, contest.opening->at, CONTEST_CEILING / 2);
    expect_contest_ends_by(t, "it is decided well before the ceiling", &contest, now() + 0.25);
    expect_text(t, "the best answer wins", winning_answer(t, &contest), "beta");
}
