#include "STOP-1/stop.h"
#include "support/polled_skill.h"

static const struct idle {
    CaseInfo info;
    const char *active; /* NULL: the field is omitted */
    const char *tier;
    enum {
        NOBODY,
        CONVERSES,
        AWAITS_A_RESPONSE
    } bystander; /* what a skill that is not active does */
} idle_sessions[] = {
    {CASE("omitted-list"), NULL, "high", NOBODY},
    {CASE("empty-list"), "", "high", NOBODY},
    {CASE("own-entry-only"), STOP_PLUGIN, "high", NOBODY},
    {CASE("medium-tier"), NULL, "medium", NOBODY},
    {CASE("low-tier"), STOP_PLUGIN, "low", NOBODY},
    {CASE("only-a-converse-handler"), NULL, "high", CONVERSES},
    {CASE("only-a-response-holder"), NULL, "high", AWAITS_A_RESPONSE},
};

SUITE("STOP-1/5.1/global-when-nothing-is-active", .needs = CORE, CASES(idle_sessions))
{
    const struct idle *idle = case_row(t);
    const char *session = with_stages(t, NULL, text(t, STOP_PLUGIN "-%s", idle->tier));
    if (idle->active)
        session = merged(t, session, handler_list(t, "active_handlers", idle->active));
    if (idle->bystander != NOBODY)
        session = merged(t, session, handler_list(t, "converse_handlers", "$skill_other"));
    if (idle->bystander == AWAITS_A_RESPONSE)
        session = with_response_mode(t, session, "$skill_other", 60);
    Turn *turn = say_to(t, &stop_poll, session);
    expect_winner(t, "the stop is global", turn, GLOBAL_STOP);
    expect_none(t, "nobody is pinged", turn, any_ping(t, &stop_poll));
    expect_winner(t, "with an active handler it is not",
                  run_poll(t, &stop_poll, recent_skills(t, "$skill"), "-$skill"), "$skill:stop");
}

/* The dispatch stamps the plugin itself, which other rows judge. */
#define CLEANED J({"context": {"session": {"session_id": "$session", "response_mode": "@absent", \
                   "active_handlers": {"@either": ["@absent", {"@each": {"skill_id": "$plugin"}}]}, \
                   "converse_handlers": {"@either": ["@absent", {"@each": {"skill_id": "$plugin"}}]}}}})

SUITE("STOP-1/5.2/session-is-cleaned", .needs = CORE, .smoke = true)
{
    let(t, "plugin", STOP_PLUGIN);
    Turn *turn =
        say_stop_everything(t, with_response_mode(t, recent_skills(t, "$skill_a $skill_b"), "$skill_b", 60));
    expect_match(t, "on the dispatch", given_winner(t, "the stop is global", turn, GLOBAL_STOP), CLEANED);
    expect_match(t, "on the end marker", await_frame(t, turn, END_MARKER), CLEANED);

    const char *others = J({"persona_id": "$id", "intent_context": {"topic": {"value": "$word"}}});
    turn = say_to(t, &stop_poll, merged(t, handler_list(t, "converse_handlers", "$skill_a"), others));
    const Frame *dispatch =
        expect_winner(t, "a plain stop with nothing active is global too", turn, GLOBAL_STOP);
    expect_match(t, "it cleans as well", dispatch, CLEANED);
    expect_match(t, "the rest of the session is kept", dispatch, nested(t, "context.session", others));

    const char *lower =
        with_stages(t, handler_list(t, "converse_handlers", "$skill_a"), STOP_PLUGIN "-medium");
    expect_match(t, "so does a lower tier",
                 given_winner(t, "its stop is global", say_to(t, &stop_poll, lower), GLOBAL_STOP), CLEANED);
}

SUITE("STOP-1/5.2/own-entry-is-stamped", .needs = CORE)
{
    Turn *turn = say_stop_everything(t, recent_skills(t, "$skill"));
    given_winner(t, "the stop is global", turn, GLOBAL_STOP);
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    expect_listed(t, "only the plugin is active", end, "active_handlers", STOP_PLUGIN);
    expect_winner(t, "the next stop is global again", say_to(t, &stop_poll, session_of(t, end)), GLOBAL_STOP);
}

SUITE("STOP-1/5.3/handler-broadcasts", .needs = CORE)
{
    Turn *turn = say_stop_everything(t, NULL);
    given_winner(t, "the stop is global", turn, GLOBAL_STOP);
    expect_each(t, "the broadcast names the session", turn, BROADCAST,
                J({"context": {"session": {"session_id": "$session"}}}));
    /* With no match before it, only a handler on that topic can be the sender. */
    expect(t, "the dispatch alone draws it", emit(t, GLOBAL_STOP, NULL, NULL), BROADCAST);
}

SUITE("STOP-1/5.3/only-dispatches-fire-the-trio", .needs = CORE)
{
    Turn *global = say_stop_everything(t, NULL);
    given(t, "the stop is broadcast", global, as_spoken(t, global, BROADCAST));
    expect_sequence(t, "one trio beside a broadcast", global, "ovos.intent.handler.*",
                    HANDLER_START " " HANDLER_COMPLETE);

    Turn *targeted = run_poll(t, &stop_poll, recent_skills(t, "$skill_a $skill_b"), "+$skill_a +$skill_b");
    finish_poll(t, targeted);
    expect_sequence(t, "one trio beside a poll", targeted, "ovos.intent.handler.*",
                    HANDLER_START " " HANDLER_COMPLETE);
}

/* Core sends the broadcast, with whatever it adds for older skills. The next row judges the skill alone. */
SUITE("STOP-1/5.3/skills-cease", .needs = CORE | SKILLS, .alone = true)
{
    make_stoppable_skill(t);
    say_stop_everything(t, recent_skills(t, "$skill"));
    answer(t, expect_call(t, "the skill hears the broadcast", STOP_OF_SKILL), "true");
}

SUITE("STOP-1/9/skill-takes-the-broadcast", .needs = CORE | SKILLS, .alone = true)
{
    make_stoppable_skill(t);
    teach_to_ask(t);
    OpenQuestion *question = pose_question(t, NULL);

    emit(t, BROADCAST, NULL, NULL);
    dismiss(t, expect_call(t, "the skill hears the broadcast", STOP_OF_SKILL));
    expect_match(t, "its open question ends", await_python(t, question->handler),
                 J({"data": {"value": null}}));
}
