#include "STOP-1/stop.h"

SUITE("STOP-1/3.1/one-broadcast", .needs = CORE)
{
    Turn *turn = say_stop_everything(t, with_stages(t, recent_skills(t, "$skill"), ALL_TIERS));
    given_winner(t, "the stop is global", turn, GLOBAL_STOP);
    expect_one(t, "one broadcast", turn, as_spoken(t, turn, BROADCAST));

    turn = say_to(t, &stop_poll, with_stages(t, NULL, ALL_TIERS));
    given_winner(t, "a plain stop with nothing active is global", turn, GLOBAL_STOP);
    expect_one(t, "the session's next global stop has its own", turn, as_spoken(t, turn, BROADCAST));
}

SUITE("STOP-1/3.1/match-identity", .needs = CORE)
{
    let(t, "plugin", STOP_PLUGIN);
    Turn *targeted = run_poll(t, &stop_poll, recent_skills(t, "$skill_a $skill_b"), "-$skill_a +$skill_b");
    finish_poll(t, targeted);
    expect_one(t, "a stop is dispatched to its target", targeted, "$skill_b:stop");
    expect_each(t, "the target owns the match", targeted, MATCHED, J({"data": {"skill_id": "$skill_b"}}));

    Turn *global = say_stop_everything(t, NULL);
    expect_one(t, "a global stop is dispatched to the plugin", global, GLOBAL_STOP);
    expect_each(t, "the plugin owns the match", global, MATCHED, J({"data": {"skill_id": "$plugin"}}));
}

static const struct other_input {
    CaseInfo info;
    const char *payload;
} other_inputs[] = {
    {CASE("other-words"), J({"utterances": ["zzz qqq"], "lang": "en-US"})},
    /* A code reserved for private use, so that no release will ever have words for it. */
    {CASE("unknown-language"), J({"utterances": ["stop"], "lang": "qaa"})},
    {CASE("global-words-in-an-unknown-language"), J({"utterances": ["stop everything"], "lang": "qaa"})},
};

SUITE("STOP-1/3.1/no-vocabulary-no-match", .needs = CORE, CASES(other_inputs))
{
    const struct other_input *input = case_row(t);
    const char *session = with_stages(t, NULL, ALL_TIERS);
    given_winner(t, "\"stop\" in English matches", say_to(t, &stop_poll, session), GLOBAL_STOP);

    Turn *turn = say_with(t, input->payload, nested(t, "session", session));
    expect_winner(t, "no tier matches", turn, NO_MATCH);

    session = with_stages(t, recent_skills(t, "$skill"), ALL_TIERS);
    turn = say_with(t, input->payload, nested(t, "session", session));
    expect_winner(t, "nor with a skill to stop", turn, NO_MATCH);
}

SUITE("STOP-1/3.1/reads-active-handlers", .needs = CORE)
{
    const char *session = merged(t, handler_list(t, "active_handlers", "$skill_active=30"),
                                 handler_list(t, "converse_handlers", "$skill_conversing=10"));
    Turn *turn = run_poll(t, &stop_poll, session, "+$skill_conversing / +$skill_active");
    expect_winner(t, "the active handler is the target", turn, "$skill_active:stop");
}

SUITE("STOP-1/3.1/poll-inside-match", .needs = CORE)
{
    Poll *poll = open_poll(t, &stop_poll, recent_skills(t, "$skill_a $skill_b"));
    expect_winner(t, "the pongs decide the match", cast_votes(t, poll, "-$skill_a +$skill_b"),
                  "$skill_b:stop");
    expect_order(t, "the ping precedes the match", poll->ping, await_frame(t, poll->turn, MATCHED));
}

SUITE("STOP-1/3.2/stop-everything", .needs = CORE)
{
    Turn *turn = say_stop_everything(t, recent_skills(t, "$skill"));
    expect_winner(t, "the stop is global though a handler is active", turn, GLOBAL_STOP);
    expect_none(t, "nobody is pinged", turn, any_ping(t, &stop_poll));
}
