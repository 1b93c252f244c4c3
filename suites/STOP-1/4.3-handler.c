#include "STOP-1/stop.h"
#include "support/polled_skill.h"

static const struct ending {
    CaseInfo info;
    const char *value; /* NULL: it raises */
} endings[] = {{CASE("main"), "true"}, {CASE("nothing-to-stop"), "false"}, {CASE("raises"), NULL}};

SUITE("STOP-1/4.3/dispatch-with-trio", .needs = CORE | SKILLS, CASES(endings))
{
    const struct ending *ending = case_row(t);
    make_stoppable_skill(t);
    Turn *turn;
    Call *handler = let_real_skill_win(t, &stop_poll, &turn);
    if (ending->value)
        answer(t, handler, ending->value);
    else
        answer_by_raising(t, handler, "cannot stop");
    await_frame(t, turn, END_MARKER);
    expect_sequence(
        t, "the trio wraps the dispatch", turn, "ovos.intent.handler.*|$skill:stop",
        text(t, HANDLER_START " $skill:stop %s", ending->value ? HANDLER_COMPLETE : HANDLER_ERROR));
    expect_each(t, "the trio names the stop", turn, "ovos.intent.handler.*",
                J({"data": {"skill_id": "$skill", "intent_name": "stop"}}));
}

static void stop_on_the_topic(Case *t)
{
    make_stoppable_skill(t);
    emit(t, "$skill:stop", NULL, J({"skill_id": "$skill"}));
    expect_call(t, "the skill stops the inbound session", STOP_OF_SKILL);
    expect_none(
        t, "another skill's stop does not stop it",
        emit(t, "$skill2:stop", NULL, J({"skill_id": "$skill2", "session": {"session_id": "$session2"}})),
        "call $skill.stop_session");
}

static void stop_by_voice(Case *t)
{
    make_stoppable_skill(t);
    teach_to_ask(t);
    OpenQuestion *question = pose_question(t, NULL);
    say_to(t, &stop_poll, with_stages(t, session_of(t, question->waiting), stop_poll.stage));
    answer(t, expect_call(t, "the stop reaches the skill in some form", STOP_OF_SKILL), "true");
    expect_match(t, "its open question ends", await_python(t, question->handler),
                 J({"data": {"value": null}}));
}

/* Most skills have only this hook, which cannot tell another case's global stop from this one. */
static void stop_by_the_plain_hook(Case *t)
{
    make_skill(t, "$skill", PLAIN_SKILL, "can_stop stop");
    always_answer(t, "$skill.can_stop", "true");
    reserve_calls(t, "$skill.stop");
    say_to(t, &stop_poll, recent_skills(t, "$skill"));
    answer(t, expect_call(t, "the stop reaches the skill in some form", "$skill.stop"), "true");
}

static const struct way {
    CaseInfo info;
    void (*stop)(Case *t);
} ways[] = {
    {CASE("main"), stop_on_the_topic},
    {CASE("by-voice"), stop_by_voice},
    {CASE("plain-stop-hook", .alone = true), stop_by_the_plain_hook},
};

SUITE("STOP-1/4.3/skill-ceases", .needs = CORE | SKILLS, CASES(ways))
{
    const struct way *way = case_row(t);
    way->stop(t);
}

/* Waiting for an answer is activity that ovos-workshop itself keeps, for each session. */
SUITE("STOP-1/4.3/other-sessions-go-on", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    OpenQuestion *stopped = pose_question(t, NULL);
    OpenQuestion *other = pose_question(t, J({"session_id": "$session_other"}));

    say_to(t, &stop_poll, recent_skills(t, "$skill"));
    given_match(t, "the stopped session's question ends", await_python(t, stopped->handler),
                J({"data": {"value": null}}));
    let_stack_react(t); /* the stop may yet spread to the other question */
    poll_dispatch(t,
                  say_to(t, &converse_poll, with_stages(t, session_of(t, other->waiting), CONVERSE_PLUGIN)));
    expect_match(t, "the other session's question gets its answer", await_python(t, other->handler),
                 J({"data": {"value": "$word"}}));
}

static const struct repeat {
    CaseInfo info;
    const char *utterance;
} repeats[] = {
    {CASE("targeted"), "stop"},
    {CASE("global", .alone = true), "stop everything"},
};

SUITE("STOP-1/4.3/duplicate-is-a-no-op", .needs = CORE | SKILLS, CASES(repeats))
{
    const struct repeat *repeat = case_row(t);
    const char *session = with_stages(t, recent_skills(t, "$skill"), ALL_TIERS);
    make_stoppable_skill(t);
    say(t, repeat->utterance, session);
    given_call(t, STOP_OF_SKILL);
    let_stack_react(t); /* for any further call that the first stop makes */

    /* The first call stays open: the skill is still stopping. */
    Scope *meanwhile = watch(t);
    given(t, "the second stop is matched", say(t, repeat->utterance, session), MATCHED);
    expect_none(t, "no second stop begins", meanwhile, "call " STOP_OF_SKILL);
}

SUITE("STOP-1/4.3/drain-survives-an-error", .needs = CORE)
{
    const char *session = with_response_mode(t, recent_skills(t, "$skill_a $skill_b"), "$skill_a", 60);
    Turn *turn = run_poll(t, &stop_poll, session, "+$skill_a -$skill_b");
    given_text(t, "the stop is dispatched", poll_winner(t, turn), "$skill_a:stop");
    fail_handler(t, poll_dispatch(t, turn), "cannot stop");
    given(t, "the handler fails", turn, HANDLER_ERROR);
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    expect_listed(t, "the target stays drained", end, "active_handlers", "$skill_b");
    expect_match(t, "its response mode stays cleared", end,
                 J({"context": {"session": {"response_mode": "@absent"}}}));
}

/* Whether it can be stopped is for the skill's author to say; deactivate() is how ovos-workshop lets it. */
SUITE("STOP-1/4.4/self-pruning", .needs = CORE | SKILLS)
{
    make_conversing_skill(t);
    teach_to_ask(t);
    Turn *turn;
    dispatch_to(t, &turn, "$skill:ask", recent_skills(t, "$skill_other"));
    Call *handler = given_call(t, "$skill.ask");
    run_python(t, handler, PY(kept[$skill].deactivate()));
    let_stack_react(t); /* or the handler's end could overtake it */
    dismiss(t, handler);
    expect_listed(t, "the skill has left the list", given(t, "the turn ends", turn, END_MARKER),
                  "active_handlers", "$skill_other");
}
