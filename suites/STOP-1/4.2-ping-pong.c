#include "support/polled_skill.h"
#include "support/rivals.h"

SUITE("STOP-1/4.2/ping-is-a-reply", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, engaged(t, "$skill_a $skill_b"), "+$skill_a -$skill_b");
    finish_poll(t, turn);
    expect_match(t, "it is a reply to the utterance",
                 expect_one(t, "one broadcast ping", turn, "ovos.stop.ping"), REPLIED);
}

/* The suite pings, so that the skill cannot be answering a legacy ping that core sends as well. */
static const Frame *ping_skill(Case *t, const char *label)
{
    Scope *ping = emit(t, "ovos.stop.ping", NULL, J({"source": "$peer", "destination": "$peer_core"}));
    return expect_one(t, label, ping, "ovos.stop.pong" J({"data": {"skill_id": "$skill"}}));
}

SUITE("STOP-1/4.2/pong-is-a-reply", .needs = CORE | SKILLS)
{
    make_stoppable_skill(t);
    const Frame *pong = ping_skill(t, "one pong");
    expect_match(t, "it is a reply to the ping", pong, REPLIED);
    expect_match(t, "it says that the skill can stop", pong, J({"data": {"can_handle": true}}));
}

SUITE("STOP-1/4.2/idle-skill-does-not-claim", .needs = CORE | SKILLS)
{
    /* $skill is busy in one session and idle in the others; $skill_plain has nothing to stop. */
    make_stoppable_skill(t);
    make_skill(t, "$skill_plain", PLAIN_SKILL, NULL);
    always_answer(t, "$skill.can_stop" J({"context": {"session": {"session_id": "$session_idle"}}}), "false");
    Turn *busy;
    given_match(t, "the busy skill claims", poll_real_skill(t, &stop_poll, &busy),
                J({"data": {"can_handle": true}}));
    answer(t, given_call(t, STOP_OF_SKILL), "true");

    const char *session = merged(t, engaged(t, "$skill $skill_plain"), J({"session_id": "$session_idle"}));
    Poll *idle = open_poll(t, &stop_poll, session);
    expect_none(
        t, "no idle skill claims", idle->turn,
        "*.stop.pong" J({"data": {"skill_id": {"@either": ["$skill", "$skill_plain"]}, "can_handle": true}}));
}

SUITE("STOP-1/4.2/silence-is-a-decline", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, engaged(t, "$skill_silent $skill"), "+$skill");
    expect_winner(t, "an older responder beats a silent skill", turn, "$skill:stop");
}

static const BadPong malformed[] = {
    {CASE("no-flag"), .flag = NULL},
    {CASE("text-flag"), .flag = J("true")},
    {CASE("number-flag"), .flag = "1"},
    {CASE("no-skill-id"), .flag = "true", .data = J({"skill_id": "@absent"})},
    {CASE("sent-by-another-skill"), .flag = "true", .context = J({"skill_id": "$skill_impostor"})},
    {CASE("another-session"), .flag = "true", .context = J({"session": {"session_id": "$session_other"}})},
};

SUITE("STOP-1/4.2/malformed-pong", .needs = CORE, CASES(malformed))
{
    expect_bad_pong_loses(t, &stop_poll, case_row(t));
}

SUITE("STOP-1/4.2/first-pong-wins", .needs = CORE)
{
    expect_first_pong_stands(t, &stop_poll);
}

static const struct lateness {
    CaseInfo info;
    void (*judge)(Case *t, const PollProtocol *protocol);
} latenesses[] = {
    {CASE("after-the-match"), expect_late_pong_loses},
    {CASE("in-the-next-round"), expect_stale_pong_loses},
};

SUITE("STOP-1/4.2/late-pong", .needs = CORE, CASES(latenesses))
{
    const struct lateness *lateness = case_row(t);
    lateness->judge(t, &stop_poll);
}
