#include "support/polled_skill.h"

SUITE("STOP-1/4.2/ping-is-a-reply", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, recent_skills(t, "$skill_a $skill_b"), "+$skill_a -$skill_b");
    finish_poll(t, turn);
    expect_match(t, "it is a reply to the utterance",
                 expect_one(t, "one broadcast ping", turn, "ovos.stop.ping"), REPLIED);
}

/* The suite pings, so that the skill cannot be answering a legacy ping that core sends as well. */
SUITE("STOP-1/4.2/pong-is-a-reply", .needs = CORE | SKILLS)
{
    make_stoppable_skill(t);
    Scope *ping = emit(t, "ovos.stop.ping", NULL, J({"source": "$peer", "destination": "$peer_core"}));
    const Frame *pong = expect_one(t, "one pong", ping, "ovos.stop.pong" J({"data": {"skill_id": "$skill"}}));
    expect_match(t, "it is a reply to the ping", pong, REPLIED);
    expect_match(t, "it says that the skill can stop", pong, J({"data": {"can_handle": true}}));

    /* A skill that remembers the rounds that it has answered must tell these apart. */
    static const char *const rounds[][2] = {
        {"a named round", J({"utterance_id": "$id"})},
        {"the session's next round", J({"utterance_id": "$id_next"})},
        {"a round of that name in another session",
         J({"utterance_id": "$id_next", "session": {"session_id": "$session_other"}})},
    };
    for (size_t i = 0; !pong->missing && i < G_N_ELEMENTS(rounds); i++)
        expect_one(t, text(t, "%s gets one pong", rounds[i][0]),
                   emit(t, "ovos.stop.ping", NULL, rounds[i][1]),
                   text(t, "ovos.stop.pong %s",
                        merged(t, J({"data": {"skill_id": "$skill"}}), nested(t, "context", rounds[i][1]))));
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

    const char *session =
        merged(t, recent_skills(t, "$skill $skill_plain"), J({"session_id": "$session_idle"}));
    Poll *idle = open_poll(t, &stop_poll, session);
    expect_none(
        t, "no idle skill claims", idle->turn,
        "*.stop.pong" J({"data": {"skill_id": {"@either": ["$skill", "$skill_plain"]}, "can_handle": true}}));
}

SUITE("STOP-1/4.2/silence-is-a-decline", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, recent_skills(t, "$skill_silent $skill"), "+$skill");
    expect_winner(t, "an older responder beats a silent skill", turn, "$skill:stop");
}

static const BadPong malformed[] = {
    {CASE("no-flag"), .flag = NULL},
    {CASE("text-flag"), .flag = J("true")},
    {CASE("number-flag"), .flag = "1"},
    {CASE("null-flag"), .flag = "null"},
    {CASE("another-polls-flag"), .data = J({"result": true})},
    {CASE("no-skill-id"), .flag = "true", .data = J({"skill_id": "@absent"})},
    {CASE("sent-by-another-skill"), .flag = "true", .context = J({"skill_id": "$skill_impostor"})},
    {CASE("another-session"), .flag = "true", .context = J({"session": {"session_id": "$session_other"}})},
};

SUITE("STOP-1/4.2/malformed-pong", .needs = CORE, CASES(malformed))
{
    const BadPong *pong = case_row(t);
    Poll *poll = open_poll(t, &stop_poll, given_rivals(t, &stop_poll));
    send_pong(t, poll, "$skill_a", pong->flag, pong->data, pong->context);
    expect_winner(t, "the bad pong is no claim", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                  "$skill_b:stop");
}

SUITE("STOP-1/4.2/first-pong-wins", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_a $skill_b");
    expect_winner(t, "a claim after a decline is ignored",
                  run_poll(t, &stop_poll, session, "-$skill_a / +$skill_a / +$skill_b"), "$skill_b:stop");
    expect_winner(t, "a decline after a claim is ignored",
                  run_poll(t, &stop_poll, session, "+$skill_a / -$skill_a / +$skill_b"), "$skill_a:stop");
}

static void claim_after_the_match(Case *t)
{
    Poll *poll = open_poll(t, &stop_poll, given_rivals(t, &stop_poll));
    poll_dispatch(t, cast_votes(t, poll, "+$skill_b -$skill_c"));
    send_pong(t, poll, "$skill_a", "true", NULL, NULL);
    expect_winner(t, "the timely claim stands", poll->turn, "$skill_b:stop");
    expect_none(t, "the latecomer is not dispatched", poll->turn, "$skill_a:stop|$skill_a.stop");
    expect_one(t, "one match", poll->turn, MATCHED);
}

static void claim_in_the_next_round(Case *t)
{
    const char *session = recent_skills(t, "$skill_a $skill_b");
    Poll *earlier = open_poll(t, &stop_poll, session);
    given_winner(t, "a timely claim wins", cast_votes(t, earlier, "+$skill_a +$skill_b"), "$skill_a:stop");

    Poll *poll = open_poll(t, &stop_poll, session);
    send_pong(t, earlier, "$skill_a", "true", NULL, NULL);
    expect_winner(t, "a claim for the earlier utterance does not count", cast_votes(t, poll, "/ +$skill_b"),
                  "$skill_b:stop");
}

static void claim_in_another_round(Case *t)
{
    expect_rounds_apart(t, &stop_poll, recent_skills(t, "$skill_a $skill_b"));
}

static const struct lateness {
    CaseInfo info;
    void (*run)(Case *t);
} latenesses[] = {
    {CASE("after-the-match"), claim_after_the_match},
    {CASE("in-the-next-round"), claim_in_the_next_round},
    {CASE("two-rounds-at-once", .turns = 2), claim_in_another_round},
};

SUITE("STOP-1/4.2/late-pong", .needs = CORE, CASES(latenesses))
{
    const struct lateness *lateness = case_row(t);
    lateness->run(t);
}
