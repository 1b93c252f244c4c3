#include "support/producers.h"

#include "support/skill.h"

/* The payload's language agrees with the session's, so that resolving it gives no cause to write. */
static const char *utterance_for(Case *t, const char *session)
{
    const char *lang = json_text_at(parse(t, session), "lang");
    return fill(t, J({"utterances": ["$word"], "lang": $1}), lang && *lang != '@' ? lang : "en-US");
}

static Scope *leave_unmatched(Case *t, const char *session)
{
    Turn *turn = say_with(t, utterance_for(t, session), nested(t, "session", session));
    given_unmatched(t, turn);
    await_frame(t, turn, END_MARKER);
    return turn;
}

static const Frame *claim_turn(Case *t, Turn **turn, const char *session)
{
    *turn = say_with(t, utterance_for(t, session), nested(t, "session", session));
    claim(t, given_call(t, "first.match|third.match"), "$skill:go");
    return given(t, "the claim is dispatched", *turn, "$skill:go");
}

static Scope *complete_a_handler(Case *t, const char *session)
{
    Turn *turn;
    claim_turn(t, &turn, session);
    finish_turn(t, turn);
    return turn;
}

static Scope *fail_a_handler(Case *t, const char *session)
{
    Turn *turn;
    fail_handler(t, claim_turn(t, &turn, session), "broken");
    await_frame(t, turn, END_MARKER);
    return turn;
}

static Scope *cancel_a_turn(Case *t, const char *session)
{
    Turn *turn = say_with(t, utterance_for(t, session), nested(t, "session", session));
    answer(t, given_call(t, "utterance-a.transform"), PY(([], {"canceled": True, "cancel_reason": "other"})));
    given(t, "the turn is cancelled", turn, CANCELLED);
    await_frame(t, turn, END_MARKER);
    return turn;
}

static Scope *list_intents(Case *t, const char *session)
{
    Scope *request = emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), nested(t, "session", session));
    given(t, "the request is answered", request, "ovos.intent.list.response");
    return request;
}

void make_go_skill(Case *t)
{
    if (!first_time(t, "the go skill"))
        return;
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
}

Call *run_go_handler(Case *t, Scope **scope, const char *data, const char *session)
{
    make_go_skill(t);
    *scope = emit(t, "$skill:go", data, nested(t, "session", session));
    Call *call = await_call(t, "$skill.go");
    if (!call->frame->missing)
        return call;
    *scope = emit(t, "$skill:go.intent", data, nested(t, "session", session));
    via_legacy(t);
    return given_call(t, "$skill.go");
}

Call *turn_to_go_handler(Case *t, Turn **turn, const char *session)
{
    make_go_skill(t);
    reserve_calls(t, "$skill.go");
    dispatch_to(t, turn, "$skill:go", session);
    return given_call(t, "$skill.go");
}

static Scope *speak_after(Case *t, const char *session, const char *python)
{
    Scope *scope;
    Call *handler = run_go_handler(t, &scope, utterance_for(t, session), session);
    if (python)
        run_python(t, handler, python);
    run_python(t, handler, PY(kept[$skill].speak("hello")));
    dismiss(t, handler);
    given(t, "the skill speaks", scope, in_any_dialect(t, SPEAK));
    await_frame(t, scope, "mycroft.skill.handler.complete");
    return scope;
}

static Scope *speak_at_once(Case *t, const char *session)
{
    return speak_after(t, session, NULL);
}

static Scope *read_session_and_speak(Case *t, const char *session)
{
    return speak_after(t, session,
                       PY(from ovos_bus_client.session import SessionManager; SessionManager.get(message)));
}

static Scope *have_service_answer(Case *t, const char *session)
{
    const ServiceRequest *request = service_request(t);
    Scope *sent = emit(t, request->topic, request->data, nested(t, "session", session));
    given(t, "the request is answered", sent, request->answer);
    return sent;
}

#define FROM_SKILL SPEAK "|speak|mycroft.skill.handler.* from skills"

const Producer producers[] = {
    {CASE("unmatched", .needs = CORE), "* from core", leave_unmatched},
    {CASE("handler-completes", .needs = CORE), "* from core", complete_a_handler},
    {CASE("handler-fails", .needs = CORE), "* from core", fail_a_handler},
    {CASE("cancelled", .profile = &with_transformers), "* from core", cancel_a_turn},
    {CASE("intent-list", .needs = CORE), "* from core", list_intents},
    {CASE("skill-speaks", .needs = CORE | SKILLS), FROM_SKILL, speak_at_once},
    {CASE("skill-reads-session", .needs = CORE | SKILLS), FROM_SKILL, read_session_and_speak},
    SERVICE_CASES("*", have_service_answer),
};

Scope *send_session(Case *t, const char *session)
{
    const Producer *producer = case_row(t);
    return producer->send(t, session);
}

void(expect_derived)(Case *t, const char *label, const Scope *scope, const char *pattern)
{
    const Producer *producer = case_row(t);
    expect_text(t, label, session_faults(t, scope, producer->derived, pattern), NULL);
}
