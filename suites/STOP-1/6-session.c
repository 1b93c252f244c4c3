#include "STOP-1/stop.h"

SUITE("STOP-1/6.1/response-mode-cleared", .needs = CORE)
{
    const char *session = with_response_mode(t, engaged(t, "$skill_a $skill_holder"), "$skill_holder", 60);
    Turn *turn = run_poll(t, &stop_poll, session, "-$skill_a +$skill_holder");
    expect_match(t, "the target's entry is removed",
                 given_winner(t, "the holder is stopped", turn, "$skill_holder:stop"),
                 J({"context": {"session": {"response_mode": "@absent"}}}));
    expect_match(t, "it is still gone at the end", await_frame(t, turn, END_MARKER),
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
    const char *session = engaged(t, "$skill_a $skill_b $skill_c");
    Turn *turn = run_poll(t, &stop_poll, session, "-$skill_a +$skill_b +$skill_c");
    const Frame *dispatch = given_winner(t, "the middle entry is stopped", turn, "$skill_b:stop");
    expect_listed(t, "on the dispatch", dispatch, "active_handlers", "$skill_a $skill_c");
    expect_listed(t, "on the end marker", await_frame(t, turn, END_MARKER), "active_handlers",
                  "$skill_a $skill_c");

    json_t *others = json_at(parse(t, session), "active_handlers");
    json_array_remove(others, 1);
    expect_that(t, "the others keep their times",
                matches(t, json_at(dispatch->context, "session.active_handlers"), dump(t, others)),
                "changed");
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
        merged(t, engaged(t, "$skill_denied $skill"), J({"blacklisted_skills": ["$skill_denied"]}));
    expect_winner(t, "the next candidate is the target", run_poll(t, &stop_poll, session, round->votes),
                  "$skill:stop");
}

/* On the bus the orchestrator's filter hides the plugin's, so a second instance, on a bus of its own, is
 * asked for its Match. Gives the Match's topic, or NULL. */
static const char *plugins_own_match(Case *t, const char *session)
{
    let(t, "plugin", STOP_PLUGIN);
    say_to(t, &stop_poll, merged(t, session, J({"pipeline": ["first"]})));
    Call *inside_core = given_call(t, "first.match");
    run_python(
        t, inside_core,
        PY(from ovos_plugin_manager.pipeline import OVOSPipelineFactory; from ovos_utils.fakebus import FakeBus; stop = OVOSPipelineFactory.load_plugin($plugin, bus=FakeBus())));
    const json_t *match = run_python(t, inside_core, PY(stop.match_high(["stop"], "en-US", message)));
    dismiss(t, inside_core);
    return json_text_at(match, "match_type");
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
        merged(t, engaged(t, denial->active), text(t, "{\"blacklisted_intents\": %s}", intents));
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

    const char *match =
        plugins_own_match(t, merged(t, engaged(t, denial->active), J({"blacklisted_intents": ["$topic"]})));
    expect_that(t, "the plugin returns no match for it", !match, match);
}
