#include "support/polled_skill.h"

#define GIVEN_UP "skill.converse.get_response.disable"

void make_stoppable_skill(Case *t)
{
    make_skill(t, "$skill", PLAIN_SKILL, "can_stop stop_session");
    always_answer(t, "$skill.can_stop", "true");
    reserve_calls(t, STOP_OF_SKILL);
}

void make_conversing_skill(Case *t)
{
    make_skill(t, "$skill", CONVERSATIONAL_SKILL, NULL);
    always_answer(t, "$skill.can_converse", "true");
    reserve_calls(t, "$skill.converse");
}

/* The skill deregisters as it is destroyed; the next case must not find it in the pool. */
static void let_it_leave(Case *t, G_GNUC_UNUSED void *data)
{
    let_stack_react(t);
}

void await_departures(Case *t)
{
    defer(t, let_it_leave, NULL);
}

void make_fallback_skill(Case *t)
{
    await_departures(t);
    make_skill(t, "$skill", FALLBACK_SKILL, NULL);
    always_answer(t, "$skill.can_answer", "true");
    reserve_calls(t, "$skill.fallback");
    Scope *loading = watch(t);
    run_python(t, host(t),
               fill(t, PY(kept[$skill].register_fallback(handler("$skill.fallback"), $1)), MEDIUM_PRIORITY));
    given(t, "the skill registers", loading, in_any_dialect(t, FALLBACK_REGISTER));
    let_stack_react(t); /* core has yet to read it */
}

const Frame *poll_real_skill(Case *t, const PollProtocol *protocol, Turn **turn)
{
    *turn = say_to(t, protocol, protocol == &fallback_poll ? NULL : recent_skills(t, "$skill"));
    const Frame *pong = given(t, "the skill answers the ping", *turn,
                              text(t, "%s|%s from skills %s", protocol->spec.pong, protocol->legacy.pong,
                                   J({"data": {"skill_id": "$skill"}})));
    guard_poll(t, *turn);
    return pong;
}

Call *let_real_skill_win(Case *t, const PollProtocol *protocol, Turn **turn)
{
    poll_real_skill(t, protocol, turn);
    given_text(t, "the skill wins the poll", poll_winner(t, *turn), text(t, "$skill:%s", protocol->intent));
    return given_call(t, protocol == &stop_poll ? STOP_OF_SKILL : text(t, "$skill.%s", protocol->intent));
}

/* A keyword intent, since older releases listen for a template intent under its file's name. */
void teach_to_ask(Case *t)
{
    given_match(t, "the skill takes a keyword intent",
                skill_keywords(t, "$skill", "ask", PY(IntentBuilder("ask").require($word_ask))),
                J({"type": "returned"}));
    reserve_calls(t, "$skill.ask");
}

/* A question that nobody answered would hold its thread, and speak up again, during other cases. */
static void abandon_question(Case *t, void *data)
{
    const OpenQuestion *question = data;
    forward_from(t, question->waiting, "mycroft.skills.abort_question", J({"skill_id": "$skill"}), NULL);
}

WORKAROUND(early_giving_up, "get-response-gives-up-early");

/* For a question that was given up. The race leaves its mark: the late thread enters the session in its table
 * after get_response has cleared up, and no sooner than 0.1 s after the question. */
static void void_if_waiter_was_late(Case *t, const OpenQuestion *question)
{
    const Frame *given_up = await_frame(t, question->turn, GIVEN_UP);
    let_stack_react(t); /* for the late thread */
    const Frame *entered = try_python(t, host(t),
                                      fill(t, PY($1 in kept[$skill]._OVOSSkill__validated_responses),
                                           json_at(question->waiting->context, "session.session_id")));
    if (given_up->at - question->asked_at >= 0.1 && json_is_true(json_at(entered->data, "value")))
        void_attempt(t, &early_giving_up, "skills", "the skill gave up its question before it began to wait");
}

OpenQuestion *pose_question(Case *t, const char *session)
{
    return pose_question_by(t, session,
                            PY(kept[$skill].get_response($word_question, num_retries=0, wait=False)));
}

OpenQuestion *pose_question_by(Case *t, const char *session, const char *source)
{
    OpenQuestion *question = allocate(t, sizeof *question);
    question->turn = say_to(t, &converse_poll, with_stages(t, session, "first"));
    claim(t, given_call(t, "first.match"), "$skill:ask");
    question->dispatch = given(t, "the claim is dispatched", question->turn, "$skill:ask");
    question->handler = given_call(t, "$skill.ask");
    question->asked_at = now();
    start_python(t, question->handler, source);
    question->waiting =
        given(t, "the skill waits for an answer", question->turn, "$skill.get_response.waiting");
    defer(t, abandon_question, question);
    /* Workshop gives up at once if the thread that waits is not running 0.1 s after its start. */
    let_time_pass(t, 0.1);
    let_stack_react(t);
    if (!first_frame(t, question->turn, GIVEN_UP)->missing)
        void_if_waiter_was_late(t, question);
    return question;
}

const Frame *answer_received(Case *t, const OpenQuestion *question)
{
    const Frame *outcome = await_python(t, question->handler);
    if (json_is_null(json_at(outcome->data, "value")))
        void_if_waiter_was_late(t, question);
    return outcome;
}

Turn *(real_response_turn)(Case *t, const char *label)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    OpenQuestion *question = pose_question(t, NULL);
    Turn *answering =
        say_to(t, &converse_poll, with_stages(t, session_of(t, question->waiting), CONVERSE_PLUGIN));
    poll_winner(t, answering);
    given_match(t, "the skill gets its answer", answer_received(t, question),
                J({"data": {"value": "$word"}}));
    dismiss(t, question->handler);
    expect_one(t, label, question->turn, END_MARKER);
    return answering;
}
