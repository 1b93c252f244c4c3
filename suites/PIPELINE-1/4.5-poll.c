/* The rules that every poll shares, on each real plugin that runs one. The candidates are $skill_a, $skill_b
 * and $skill_c, best first. A stop falls back on the best one, so a claim that must not count is always that
 * one's, and the right winner is another. */
#include "PIPELINE-1/rounds.h"
#include "support/polled_skill.h"

static const struct poller {
    CaseInfo info;
    const PollProtocol *protocol;
} pollers[] = {
    {CASE("stop"), &stop_poll},
    {CASE("converse"), &converse_poll},
    {CASE("fallback"), &fallback_poll},
};

static const PollProtocol *protocol(Case *t)
{
    return ((const struct poller *)case_row(t))->protocol;
}

static void expect_chosen(Case *t, const char *label, const Turn *turn, const char *skill)
{
    expect_winner(t, label, turn, text(t, "%s:%s", skill, protocol(t)->intent));
}

static void expect_votes_choose(Case *t, const char *label, const char *session, const char *votes,
                                const char *skill)
{
    expect_chosen(t, label, run_poll(t, protocol(t), session, votes), skill);
}

typedef struct {
    const char *label, *flag, *data, *context;
} FalseClaim;

/* Each is $skill_a's first pong. Its second declines, so that nobody waits out the window. */
static void expect_none_counts(Case *t, const char *session, const FalseClaim *claims)
{
    for (; claims->label; claims++) {
        Poll *poll = open_poll(t, protocol(t), session);
        send_pong(t, poll, "$skill_a", claims->flag, claims->data, claims->context);
        expect_chosen(t, claims->label, cast_votes(t, poll, "/ -$skill_a +$skill_b -$skill_c"), "$skill_b");
    }
}

/* The addressed pings that go out beside it for older skills are not counted. */
SUITE("PIPELINE-1/4.5/one-derived-ping", .needs = CORE, CASES(pollers))
{
    Poll *poll = open_poll(t, protocol(t), protocol(t)->enlist(t, "$skill_a $skill_b $skill_c"));
    const Frame *end = finish_poll(t, cast_votes(t, poll, "-$skill_a +$skill_b -$skill_c"));
    expect_one(t, "one ping asks all three", poll->turn, poll->dialect->ping);
    expect_match(t, "it is a reply to the utterance", poll->ping, REPLIED);
    expect_match(t, "it has the round's session and id", poll->ping,
                 fill(t, J({
                     "context": {"session": {"session_id": "$session"}, "utterance_id": {"@all": ["@text", $1]}}}), json_at(end->context, "utterance_id") ?: json_null()));
}

SUITE("PIPELINE-1/4.5/poll-is-no-dispatch", .needs = CORE, CASES(pollers))
{
    Turn *turn = run_poll(t, protocol(t), protocol(t)->enlist(t, "$skill_a $skill_b $skill_c"),
                          "-$skill_a +$skill_b +$skill_c");
    given_winner(t, "the best claimant wins", turn, text(t, "$skill_b:%s", protocol(t)->intent));
    expect_none(t, "the others are neither dispatched to nor activated", turn,
                "$skill_a:*|$skill_c:*|$skill_a.activate|$skill_c.activate");
    expect_none(t, "no handler of theirs is said to run", turn,
                HANDLER_TRIO J({"data": {"skill_id": {"@not": "$skill_b"}}}));
}

SUITE("PIPELINE-1/4.5/identity-is-payload", .needs = CORE, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    Poll *poll = open_poll(t, protocol(t), session);
    send_pong(t, poll, "$skill_b", "true", NULL, J({"skill_id": "$skill_a"}));
    expect_chosen(t, "the payload outranks the context", cast_votes(t, poll, "/ -$skill_a -$skill_c"),
                  "$skill_b");
    expect_none_counts(
        t, session,
        (const FalseClaim[]){
            {"the context does not stand in for it", "true", .data = J({"skill_id": "@absent"})}, {0}});
}

SUITE("PIPELINE-1/4.5/foreign-round-discarded", .needs = CORE, .seconds = 1.5, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_none_counts(
        t, session,
        (const FalseClaim[]){
            {"a claim with another utterance_id", "true", .context = J({"utterance_id": "$id"})},
            {"a claim with no utterance_id", "true", .context = J({"utterance_id": "@absent"})},
            {"a claim from another session", "true", .context = J({"session": {"session_id": "$session2"}})},
            {"a claim with no session", "true", .context = J({"session": "@absent"})},
            {0}});

    Poll *poll = open_poll(t, protocol(t), session);
    send_pong(t, poll, "$skill_a", "false", NULL, J({"utterance_id": "$id"}));
    expect_chosen(t, "another round's decline is not the candidate's answer",
                  cast_votes(t, poll, "+$skill_b -$skill_c / +$skill_a"), "$skill_a");
}

SUITE("PIPELINE-1/4.5/no-answer-is-a-decline", .needs = CORE, .seconds = 1.5, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_votes_choose(t, "silence", session, "+$skill_b -$skill_c", "$skill_b");
    expect_none_counts(
        t, session,
        (const FalseClaim[]){{"a pong with no flag", .flag = NULL}, {"a null flag", .flag = "null"}, {0}});
}

SUITE("PIPELINE-1/4.5/flag-not-coerced", .needs = CORE, CASES(pollers))
{
    expect_none_counts(t, given_rivals(t, protocol(t)),
                       (const FalseClaim[]){{"the text true", .flag = J("true")},
                                            {"the number 1", .flag = J(1)},
                                            {"a list", .flag = J([true])},
                                            {0}});
}

SUITE("PIPELINE-1/4.5/outsider-ignored", .needs = CORE, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_votes_choose(t, "its claim does not win", session,
                        "+$skill_stranger / -$skill_a -$skill_b +$skill_c", "$skill_c");
    expect_votes_choose(t, "its answer does not fill a candidate's place", session,
                        "-$skill_stranger +$skill_b -$skill_c / +$skill_a", "$skill_a");
}

SUITE("PIPELINE-1/4.5/late-pong-ignored", .needs = CORE, .seconds = 1.5, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    Poll *over = open_poll(t, protocol(t), session);
    const Frame *dispatch = poll_dispatch(t, cast_votes(t, over, "+$skill_b -$skill_c"));
    given_match(t, "the window closes", dispatch, J({}));
    send_pong(t, over, "$skill_a", "true", NULL, NULL);
    let_stack_react(t); /* it is read while the winner's handler still runs */
    finish_poll(t, over->turn);
    expect_none(t, "it is not dispatched", over->turn, "* from core" J({
        "type": {"@regex": ":|[.]request$$"}, "context": {"skill_id": "$skill_a"}}));
    expect_one(t, "the turn ends once", over->turn, END_MARKER);

    Poll *next = open_poll(t, protocol(t), session);
    send_pong(t, over, "$skill_a", "true", NULL, NULL);
    expect_chosen(t, "it does not decide the session's next round",
                  cast_votes(t, next, "/ -$skill_a -$skill_b +$skill_c"), "$skill_c");
}

SUITE("PIPELINE-1/4.5/first-pong-wins", .needs = CORE, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_votes_choose(t, "a claim after a decline", session, "-$skill_a / +$skill_a / +$skill_b -$skill_c",
                        "$skill_b");
    expect_votes_choose(t, "a decline after a claim", session, "+$skill_b / -$skill_b / -$skill_a +$skill_c",
                        "$skill_b");
}

/* Core's own check would turn a denied winner into no match, so only the plugin can make $skill_c win. */
SUITE("PIPELINE-1/4.5/denied-skill-discarded", .needs = CORE, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_votes_choose(t, "the best claimant that is allowed wins",
                        merged(t, session, J({"blacklisted_skills": ["$skill_a"]})),
                        "+$skill_a / -$skill_b +$skill_c", "$skill_c");
    expect_votes_choose(t, "a part of an id denies nobody",
                        merged(t, session, J({"blacklisted_skills": ["$skill_a-x"]})),
                        "+$skill_a +$skill_b -$skill_c", "$skill_a");
}

/* A wait of the recommended 0.5 s for each would take 3 s. */
SUITE("PIPELINE-1/4.5/one-bounded-window", .needs = CORE, CASES(pollers))
{
    Poll *poll = open_poll(t, protocol(t),
                           protocol(t)->enlist(t, "$skill_a $skill_b $skill_c $skill_d $skill_e $skill_f"));
    expect_decided_by(t, "six silent candidates cost one window", poll->turn, poll->ping->at + 1.25);
    finish_poll(t, poll->turn);
}

static void expect_no_waiting(Case *t, const char *label, const char *session, const char *votes)
{
    Poll *poll = open_poll(t, protocol(t), session);
    cast_votes(t, poll, votes);
    guard_timing(t, poll->ping->at, 0.25);
    expect_decided_by(t, label, poll->turn, poll->ping->at + 0.4);
    finish_poll(t, poll->turn);
}

/* Another case's fallback skill could be in the pool, and be waited for. */
SUITE("PIPELINE-1/4.5/closes-early", .needs = CORE, .alone = true, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_no_waiting(t, "when all have answered", session, "-$skill_a -$skill_b +$skill_c");
    expect_no_waiting(t, "when all have declined", session, "-$skill_a -$skill_b -$skill_c");
    expect_no_waiting(t, "when only worse candidates are silent", session, "-$skill_a +$skill_b");
}

SUITE("PIPELINE-1/4.5/rank-beats-arrival", .needs = CORE, CASES(pollers))
{
    const char *session = given_rivals(t, protocol(t));
    expect_votes_choose(t, "the best claims last", session, "+$skill_c +$skill_b / +$skill_a", "$skill_a");
    expect_votes_choose(t, "the best claims neither first nor last", session,
                        "+$skill_c / +$skill_a / +$skill_b", "$skill_a");
    expect_votes_choose(t, "the best declines", session, "+$skill_c -$skill_a / +$skill_b", "$skill_b");
}

static const struct candidate {
    struct poller poller;
    void (*make)(Case *t);
    const char *hook;
} candidates[] = {
    {{CASE("stop"), &stop_poll}, make_stoppable_skill, "$skill.can_stop"},
    {{CASE("converse"), &converse_poll}, make_conversing_skill, "$skill.can_converse"},
    {{CASE("fallback", .alone = true), &fallback_poll}, make_fallback_skill, "$skill.can_answer"},
};

SUITE("PIPELINE-1/4.5/candidate-declines-aloud", .needs = CORE | SKILLS, CASES(candidates))
{
    const struct candidate *candidate = case_row(t);
    const PollProtocol *polled = protocol(t);
    candidate->make(t);
    always_answer(t, candidate->hook, "false");
    Turn *turn = say_to(t, polled, polled == &fallback_poll ? NULL : recent_skills(t, "$skill"));
    const Frame *ping = given(t, "the skill is pinged", turn, any_ping(t, polled));
    const Frame *pong = expect(t, "it answers", turn,
                               text(t, "%s|%s from skills %s", polled->spec.pong, polled->legacy.pong,
                                    J({"data": {"skill_id": "$skill"}})));
    if (pong->missing)
        return;
    const PollDialect *dialect = g_str_equal(pong->type, polled->spec.pong) ? &polled->spec : &polled->legacy;
    expect_value(t, "with a boolean that declines", json_at(pong->data, dialect->flag), "false");
    expect_match(t, "in the ping's round", pong,
                 fill(t, J({"context": {"session": {"session_id": "$session"}, "utterance_id": $1}}),
                      json_at(ping->context, "utterance_id") ?: parse(t, J("@absent"))));
    if (polled == &stop_poll) /* it is stopped all the same, for being the most recent */
        answer(t, await_call(t, STOP_OF_SKILL), "false");
    await_frame(t, turn, END_MARKER);
}
