#include "STOP-1/stop.h"

SUITE("STOP-1/6.1/response-mode-cleared", .needs = CORE)
{
    const char *session =
        with_response_mode(t, recent_skills(t, "$skill_a $skill_holder"), "$skill_holder", 60);
    Turn *turn = run_poll(t, &stop_poll, session, "-$skill_a +$skill_holder");
    expect_match(t, "the target's entry is removed",
                 given_winner(t, "the holder is stopped", turn, "$skill_holder:stop"),
                 J({"context": {"session": {"response_mode": "@absent"}}}));
    expect_match(t, "it is still gone at the end", await_frame(t, turn, END_MARKER),
                 J({"context": {"session": {"response_mode": "@absent"}}}));

    turn =
        run_poll(t, &stop_poll, with_response_mode(t, recent_skills(t, "$skill_holder"), "$skill_holder", 60),
                 "-$skill_holder");
    expect_match(t, "so is that of a target chosen by recency",
                 given_winner(t, "the holder is stopped though it declines", turn, "$skill_holder:stop"),
                 J({"context": {"session": {"response_mode": "@absent"}}}));

    let(t, "mode", json_at(parse(t, session), "response_mode"));
    turn = run_poll(t, &stop_poll, session, "+$skill_a -$skill_holder");
    expect_match(t, "another skill's entry is kept",
                 given_winner(t, "the other is stopped", turn, "$skill_a:stop"),
                 J({"context": {"session": {"response_mode": "$mode"}}}));
    expect_match(t, "it is still there at the end", await_frame(t, turn, END_MARKER),
                 J({"context": {"session": {"response_mode": "$mode"}}}));
}

SUITE("STOP-1/6.2/only-the-target-is-drained", .needs = CORE)
{
    const char *session = recent_skills(t, "$skill_a $skill_b $skill_c");
    Turn *turn = run_poll(t, &stop_poll, session, "-$skill_a +$skill_b +$skill_c");
    const Frame *dispatch = given_winner(t, "the middle entry is stopped", turn, "$skill_b:stop");
    expect_listed(t, "on the dispatch", dispatch, "active_handlers", "$skill_a $skill_c");
    expect_listed(t, "on the end marker", await_frame(t, turn, END_MARKER), "active_handlers",
                  "$skill_a $skill_c");

    json_t *others = json_at(parse(t, session), "active_handlers");
    json_array_remove(others, 1);
    expect_match(t, "the others keep their times", dispatch,
                 fill(t, J({"context": {"session": {"active_handlers": $1}}}), others));

    turn = run_poll(t, &stop_poll, recent_skills(t, "$skill.more $skill"), "-$skill.more +$skill");
    expect_listed(t, "an id that resembles the target's stays",
                  given_winner(t, "the last entry is stopped", turn, "$skill:stop"), "active_handlers",
                  "$skill.more");
    turn = run_poll(t, &stop_poll, recent_skills(t, "$skill"), "+$skill");
    given_winner(t, "the only entry is stopped", turn, "$skill:stop");
    expect_listed(t, "the list may become empty", await_frame(t, turn, END_MARKER), "active_handlers", "");
}

static const struct round {
    CaseInfo info;
    const char *votes;
} rounds[] = {
    {CASE("among-responders"), "+$skill_denied / +$skill"},
    {CASE("by-recency"), "-$skill_denied -$skill"},
};

/* The orchestrator's own filter would drop the whole match, so only the plugin can choose the next skill. */
SUITE("STOP-1/6.3/denied-skill-skipped", .needs = CORE, CASES(rounds))
{
    const struct round *round = case_row(t);
    const char *session =
        merged(t, recent_skills(t, "$skill_denied $skill"), J({"blacklisted_skills": ["$skill_denied"]}));
    expect_winner(t, "the next candidate is the target", run_poll(t, &stop_poll, session, round->votes),
                  "$skill:stop");
}

static const struct denial {
    CaseInfo info;
    const char *active, *votes, *topic;
} denials[] = {
    {CASE("targeted"), "$skill", "+$skill", "$skill:stop"},
    {CASE("global"), "", NULL, GLOBAL_STOP},
};

static Turn *stop_with_denied(Case *t, const struct denial *denial, const char *intents)
{
    const char *session =
        merged(t, recent_skills(t, denial->active), nested(t, "blacklisted_intents", intents));
    return denial->votes ? run_poll(t, &stop_poll, session, denial->votes) : say_to(t, &stop_poll, session);
}

SUITE("STOP-1/6.3/denied-intent-not-matched", .needs = CORE, CASES(denials))
{
    const struct denial *denial = case_row(t);
    let(t, "topic", expand(t, denial->topic));
    let(t, "plugin", STOP_PLUGIN);
    expect_winner(
        t, "bare names and other pairs deny nothing",
        stop_with_denied(t, denial, J(["stop", "global_stop", "$plugin:stop", "$skill:global_stop"])),
        "$topic");
    expect_winner(t, "the denied pair is not dispatched", stop_with_denied(t, denial, J(["$topic"])),
                  NO_MATCH);

    /* On the bus the orchestrator's filter hides the plugin's, so a second instance is asked. */
    const char *denied = J({"blacklisted_intents": ["$topic"], "pipeline": ["first"]});
    say_to(t, &stop_poll, merged(t, recent_skills(t, denial->active), denied));
    Call *inside_core = given_call(t, "first.match");
    const json_t *match = run_python(t, inside_core, PY(
        from ovos_plugin_manager.pipeline import OVOSPipelineFactory;
        from ovos_utils.fakebus import FakeBus;
        stop = OVOSPipelineFactory.load_plugin($plugin, bus=FakeBus());
        stop.match_high(["stop"], "en-US", message)));
    dismiss(t, inside_core);
    expect_text(t, "the plugin returns no match for it", json_text_at(match, "match_type"), NULL);
}
