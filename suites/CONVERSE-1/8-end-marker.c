#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

/* The handler is still held, and an end marker that does not wait for it gets time to come. */
static void expect_still_open(Case *t, const Turn *turn)
{
    let_stack_react(t);
    expect_none_yet(t, "none while the handler works", turn, END_MARKER);
}

static Turn *posed_turn(Case *t, Turn *turn, const char *winner)
{
    poll_dispatch(t, turn);
    expect_still_open(t, turn);
    given_winner(t, "the skill wins", turn, winner);
    return turn;
}

static Turn *posed_claim(Case *t)
{
    return posed_turn(t, run_poll(t, &converse_poll, recent_skills(t, "$skill"), "+$skill"),
                      "$skill:converse");
}

static Turn *posed_response(Case *t)
{
    return posed_turn(t, say_to(t, &converse_poll, awaiting_response(t, "$skill_holder")),
                      "$skill_holder:response");
}

static Turn *no_claim(Case *t)
{
    return run_poll(t, &converse_poll, recent_skills(t, "$skill"), "-$skill");
}

static Turn *real_claim(Case *t)
{
    make_conversing_skill(t);
    Turn *turn;
    Call *handler = let_real_skill_win(t, &converse_poll, &turn);
    expect_still_open(t, turn);
    answer(t, handler, "true");
    return turn;
}

static Turn *real_claim_raises(Case *t)
{
    make_conversing_skill(t);
    Turn *turn;
    answer_by_raising(t, let_real_skill_win(t, &converse_poll, &turn), "cannot converse");
    return turn;
}

static Turn *real_response(Case *t)
{
    return real_response_turn(t, "one for the utterance that led to the question");
}

static const struct flow {
    CaseInfo info;
    Turn *(*run)(Case *t);
} flows[] = {
    {CASE("claim"), posed_claim},
    {CASE("response"), posed_response},
    {CASE("no-claim"), no_claim},
    {CASE("real-claim", .needs = SKILLS), real_claim},
    {CASE("real-claim-raises", .needs = SKILLS), real_claim_raises},
    {CASE("real-response", .needs = SKILLS), real_response},
};

SUITE("CONVERSE-1/8/one-end-marker", .needs = CORE, CASES(flows))
{
    const struct flow *flow = case_row(t);
    expect_one(t, "one end marker", flow->run(t), END_MARKER);
}
