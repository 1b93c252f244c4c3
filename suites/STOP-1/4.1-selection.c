#include "STOP-1/stop.h"

/* The head of the list is the oldest entry and the newest is in the middle, so no end of the list will do. */
#define SHUFFLED "$skill_old=50 $skill_new=10 $skill_middle=30"

SUITE("STOP-1/4.1/waits-for-pongs", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, recent_skills(t, SHUFFLED), "+$skill_old / / +$skill_middle");
    expect_winner(t, "a slower pong counts, and silence ends the round", turn, "$skill_middle:stop");
}

SUITE("STOP-1/4.1/timeout-within-a-second", .needs = CORE)
{
    Poll *poll = open_poll(t, &stop_poll, recent_skills(t, "$skill"));
    /* The quarter is for the match to reach the bus. */
    expect_decided_by(t, "a silent round ends within a second", poll->turn, poll->ping->at + 1.25);
    finish_poll(t, poll->turn);
}

SUITE("STOP-1/4.1/inactive-responder-ignored", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_a $skill_b");
    expect_winner(t, "it loses to an active responder",
                  run_poll(t, &stop_poll, session, "+$skill_stranger -$skill_a / +$skill_b"),
                  "$skill_b:stop");
    expect_winner(t, "it loses to recency",
                  run_poll(t, &stop_poll, session, "+$skill_stranger / -$skill_a -$skill_b"),
                  "$skill_a:stop");
    expect_winner(t, "awaiting a response does not make it active",
                  run_poll(t, &stop_poll, with_response_mode(t, session, "$skill_stranger", 60),
                           "+$skill_stranger -$skill_a +$skill_b"),
                  "$skill_b:stop");
}

SUITE("STOP-1/4.1/positive-responders-only", .needs = CORE, .smoke = true)
{
    Turn *turn =
        run_poll(t, &stop_poll, recent_skills(t, SHUFFLED), "+$skill_old / +$skill_middle -$skill_new");
    expect_winner(t, "the newest of those that can stop is the target", turn, "$skill_middle:stop");

    const char *lower = with_stages(t, recent_skills(t, SHUFFLED), STOP_PLUGIN "-medium");
    turn = run_poll(t, &stop_poll, lower, "+$skill_old / +$skill_middle -$skill_new");
    expect_winner(t, "so it is in a lower tier", turn, "$skill_middle:stop");
}

static const struct refusal {
    CaseInfo info;
    const char *votes;
} refusals[] = {
    {CASE("silence"), ""},
    {CASE("all-decline"), "-$skill_old -$skill_new -$skill_middle"},
};

SUITE("STOP-1/4.1/falls-back-to-recency", .needs = CORE, CASES(refusals))
{
    const struct refusal *refusal = case_row(t);
    Turn *turn = run_poll(t, &stop_poll, recent_skills(t, SHUFFLED), refusal->votes);
    const Frame *dispatch = expect_winner(t, "the newest entry is the target", turn, "$skill_new:stop");
    expect_listed(t, "it is drained like a responder", dispatch, "active_handlers",
                  "$skill_old $skill_middle");
}

static const CaseInfo tiers[] = {CASE("high"), CASE("medium"), CASE("low")};

SUITE("STOP-1/4.1/no-escalation", .needs = CORE, CASES(tiers))
{
    const CaseInfo *tier = case_row(t);
    const char *session = with_stages(t, recent_skills(t, "$skill"), text(t, STOP_PLUGIN "-%s", tier->name));
    Poll *poll = open_poll(t, &stop_poll, session);
    expect_winner(t, "silence gives a targeted stop", poll->turn, "$skill:stop");
    expect_none(t, "nothing is broadcast", poll->turn, ANY_BROADCAST);

    Turn *declined = run_poll(t, &stop_poll, session, "-$skill");
    expect_winner(t, "so does a decline", declined, "$skill:stop");
    expect_none(t, "nothing is broadcast then either", declined, ANY_BROADCAST);
}

SUITE("STOP-1/4.1/own-entry-skipped", .needs = CORE)
{
    const char *session = recent_skills(t, STOP_PLUGIN " $skill");
    expect_winner(t, "by recency", run_poll(t, &stop_poll, session, "-$skill"), "$skill:stop");
    expect_winner(t, "among responders", run_poll(t, &stop_poll, session, "+" STOP_PLUGIN " / +$skill"),
                  "$skill:stop");
}

static const struct emptied {
    CaseInfo info;
    const char *active, *votes, *stage;
} emptied_sets[] = {
    {CASE("only-responder-denied"), "$skill_denied $skill", "+$skill_denied / -$skill", STOP_PLUGIN "-high"},
    {CASE("only-entry-denied"), "$skill_denied", "-$skill_denied", STOP_PLUGIN "-high"},
    {CASE("only-entry-denied-in-the-low-tier"), "$skill_denied", "-$skill_denied", STOP_PLUGIN "-low"},
};

SUITE("STOP-1/4.1/no-candidate-no-match", .needs = CORE, CASES(emptied_sets))
{
    const struct emptied *set = case_row(t);
    const char *session = with_stages(t, recent_skills(t, set->active), set->stage);
    given_winner(t, "the skill is stopped while it is allowed", run_poll(t, &stop_poll, session, set->votes),
                 "$skill_denied:stop");

    /* A plugin that filters first may find nobody to ping. */
    session = merged(t, session, J({"blacklisted_skills": ["$skill_denied"]}));
    expect_winner(t, "the plugin declines", run_or_skip_poll(t, &stop_poll, session, set->votes), NO_MATCH);
}

static const struct ranking {
    CaseInfo info;
    const char *active, *votes, *winner;
    const char *holder; /* of response_mode, or NULL */
} rankings[] = {
    {CASE("by-time"), SHUFFLED, "+$skill_old / +$skill_new / +$skill_middle", "$skill_new:stop", NULL},
    {CASE("tie"), "$skill_b=10 $skill_a=10 $skill_c=10", "+$skill_c / +$skill_b / +$skill_a", "$skill_b:stop",
     NULL},
    {CASE("tie-with-no-responder"), "$skill_b=10 $skill_a=10 $skill_c=10", "-$skill_c -$skill_b -$skill_a",
     "$skill_b:stop", NULL},
    {CASE("older-entry-awaits-a-response"), "$skill_new $skill_old", "+$skill_new +$skill_old",
     "$skill_new:stop", "$skill_old"},
};

SUITE("STOP-1/4.1/recency-rule", .needs = CORE, CASES(rankings))
{
    const struct ranking *ranking = case_row(t);
    const char *session = recent_skills(t, ranking->active);
    if (ranking->holder)
        session = with_response_mode(t, session, ranking->holder, 60);
    expect_winner(t, "the most recent entry is the target", run_poll(t, &stop_poll, session, ranking->votes),
                  ranking->winner);
}

SUITE("STOP-1/4.1/one-target", .needs = CORE)
{
    Turn *turn = run_poll(t, &stop_poll, with_stages(t, recent_skills(t, "$skill_a $skill_b"), ALL_TIERS),
                          "+$skill_a +$skill_b");
    const Frame *dispatch = given_winner(t, "the newer skill is stopped", turn, "$skill_a:stop");
    expect_one(t, "one dispatch", turn, dispatch->type);
    expect_none(t, "the other skill goes on", turn, "$skill_b:stop|$skill_b.stop|" ANY_BROADCAST);
}
