#include "support/rivals.h"

static const char *dispatch_for(Case *t, const PollProtocol *protocol, const char *skill)
{
    return text(t, "%s:%s", skill, protocol->intent);
}

const char *given_rivals(Case *t, const PollProtocol *protocol)
{
    const char *session = protocol->enlist(t, "$skill_a $skill_b $skill_c");
    given_winner(t, "the best candidate wins when all claim",
                 run_poll(t, protocol, session, "+$skill_a +$skill_b +$skill_c"),
                 dispatch_for(t, protocol, "$skill_a"));
    return session;
}

void expect_bad_pong_loses(Case *t, const PollProtocol *protocol, const BadPong *pong)
{
    Poll *poll = open_poll(t, protocol, given_rivals(t, protocol));
    send_pong(t, poll, "$skill_a", pong->flag, pong->data, pong->context);
    expect_winner(t, "the bad pong is no claim", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                  dispatch_for(t, protocol, "$skill_b"));
}

void expect_stale_pong_loses(Case *t, const PollProtocol *protocol)
{
    const char *session = protocol->enlist(t, "$skill_a $skill_b");
    Poll *earlier = open_poll(t, protocol, session);
    given_winner(t, "a timely claim wins", cast_votes(t, earlier, "+$skill_a +$skill_b"),
                 dispatch_for(t, protocol, "$skill_a"));

    Poll *poll = open_poll(t, protocol, session);
    send_pong(t, earlier, "$skill_a", "true", NULL, NULL);
    expect_winner(t, "a claim for the earlier utterance does not count", cast_votes(t, poll, "/ +$skill_b"),
                  dispatch_for(t, protocol, "$skill_b"));
}

void expect_late_pong_loses(Case *t, const PollProtocol *protocol)
{
    Poll *poll = open_poll(t, protocol, given_rivals(t, protocol));
    poll_dispatch(t, cast_votes(t, poll, "+$skill_b -$skill_c"));
    send_pong(t, poll, "$skill_a", "true", NULL, NULL);
    let_stack_react(t);
    expect_winner(t, "the timely claim stands", poll->turn, dispatch_for(t, protocol, "$skill_b"));
    expect_none(t, "the latecomer is not dispatched", poll->turn,
                text(t, "%s|$skill_a.%s|$skill_a.converse.request|ovos.skills.fallback.$skill_a.request",
                     dispatch_for(t, protocol, "$skill_a"), protocol->intent));
    expect_one(t, "one match", poll->turn, MATCHED);
}

void expect_first_pong_stands(Case *t, const PollProtocol *protocol)
{
    const char *session = protocol->enlist(t, "$skill_a $skill_b");
    expect_winner(t, "a claim after a decline is ignored",
                  run_poll(t, protocol, session, "-$skill_a / +$skill_a / +$skill_b"),
                  dispatch_for(t, protocol, "$skill_b"));
    expect_winner(t, "a decline after a claim is ignored",
                  run_poll(t, protocol, session, "+$skill_a / -$skill_a / +$skill_b"),
                  dispatch_for(t, protocol, "$skill_a"));
}
