#include "support/producers.h"

#include "support/skill.h"

static const char *context_of(Case *t, const char *session)
{
    return text(t, "{\"session\": %s}", session ?: "{}");
}

/* The payload's language agrees with the session's, so that resolving it gives no cause to write. */
static const char *utterance_for(Case *t, const char *session)
{
    const char *lang = json_text_at(parse(t, session ?: "{}"), "lang");
    let(t, "spoken_in", lang && *lang != '@' ? lang : "en-US");
    return J({"utterances": ["$word"], "lang": "$spoken_in"});
}

static Scope *leave_unmatched(Case *t, const char *session)
{
    Turn *turn = say_with(t, utterance_for(t, session), context_of(t, session));
    given_unmatched(t, turn);
    await_frame(t, turn, END_MARKER);
    return turn;
}

static const Frame *claim_turn(Case *t, Turn **turn, const char *session)
{
    *turn = say_with(t, utterance_for(t, session), context_of(t, session));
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
    Turn *turn = say_with(t, utterance_for(t, session), context_of(t, session));
    answer(t, given_call(t, "utterance-a.transform"), PY(([], {"canceled": True, "cancel_reason": "other"})));
    given(t, "the turn is cancelled", turn, CANCELLED);
    await_frame(t, turn, END_MARKER);
    return turn;
}

static Scope *list_intents(Case *t, const char *session)
{
    Scope *request = emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), context_of(t, session));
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
    *scope = emit(t, "$skill:go", data, context_of(t, session));
    Call *call = await_call(t, "$skill.go");
    if (!call->frame->missing)
        return call;
    *scope = emit(t, "$skill:go.intent", data, context_of(t, session));
    via_legacy(t);
    return given_call(t, "$skill.go");
}

Call *turn_to_go_handler(Case *t, Turn **turn, const char *session)
{
    reserve_calls(t, "$skill.go");
    dispatch_to(t, turn, "$skill:go", session);
    return given_call(t, "$skill.go");
}

#define GET_SESSION PY(from ovos_bus_client.session import SessionManager; SessionManager.get(message))

void write_context_entry(Case *t, Call *handler, const char *key, const char *entry)
{
    run_python(
        t, handler,
        PY(from ovos_bus_client.session import SessionManager; own_session = SessionManager.get(message)));
    run_python(t, handler,
               entry ? fill(t, PY(own_session.intent_context[$1] = $2), expand(t, key), parse(t, entry))
                     : fill(t, PY(own_session.intent_context.pop($1, None)), expand(t, key)));
}

static Scope *speak_after(Case *t, const char *session, const char *expression)
{
    Scope *scope;
    make_go_skill(t);
    Call *handler = run_go_handler(t, &scope, utterance_for(t, session), session);
    if (expression)
        run_python(t, handler, expression);
    run_python(t, handler, skill_method(t, "$skill", "speak", J(["hello"]), NULL));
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
    return speak_after(t, session, GET_SESSION);
}

static Scope *have_service_answer(Case *t, const char *session)
{
    Scope *request = ask_service(t, context_of(t, session));
    given(t, "the request is answered", request, service_request(t)->answer);
    return request;
}

static bool core_ends_a_turn(Case *t, const char *session)
{
    return !await_frame(t, say_with(t, utterance_for(t, session), context_of(t, session)), END_MARKER)
                ->missing;
}

static bool core_lists_intents(Case *t, const char *session)
{
    Scope *request = emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), context_of(t, session));
    return !await_frame(t, request, "ovos.intent.list.response")->missing;
}

static bool skill_runs_a_handler(Case *t, const char *session)
{
    make_go_skill(t);
    for (const char *const *topic = (const char *const[]){"$skill:go", "$skill:go.intent", NULL}; *topic;
         topic++) {
        Scope *dispatch = emit(t, *topic, utterance_for(t, session), context_of(t, session));
        if (!await_frame(t, dispatch, "mycroft.skill.handler.complete")->missing)
            return true;
    }
    return false;
}

static bool service_answers(Case *t, const char *session)
{
    return !service_answer(t, context_of(t, session))->missing;
}

#define FROM_SKILL SPEAK "|speak|mycroft.skill.handler.* from skills"

const Producer producers[] = {
    {CASE("unmatched", .needs = CORE), "* from core", leave_unmatched, core_ends_a_turn},
    {CASE("handler-completes", .needs = CORE), "* from core", complete_a_handler, core_ends_a_turn},
    {CASE("handler-fails", .needs = CORE), "* from core", fail_a_handler, core_ends_a_turn},
    {CASE("cancelled", .profile = &with_transformers), "* from core", cancel_a_turn, core_ends_a_turn},
    {CASE("intent-list", .needs = CORE), "* from core", list_intents, core_lists_intents},
    {CASE("skill-speaks", .needs = CORE | SKILLS), FROM_SKILL, speak_at_once, skill_runs_a_handler},
    {CASE("skill-reads-session", .needs = CORE | SKILLS), FROM_SKILL, read_session_and_speak,
     skill_runs_a_handler},
    SERVICE_CASES("*", have_service_answer, service_answers),
};

Scope *provoke(Case *t, const char *session)
{
    const Producer *producer = case_row(t);
    return producer->provoke(t, session);
}

bool is_served(Case *t, const char *session)
{
    const Producer *producer = case_row(t);
    return producer->serves(t, session);
}

void expect_derived(Case *t, const char *label, const Scope *scope, const char *pattern)
{
    const Producer *producer = case_row(t);
    expect_all_carry(t, label, scope, producer->derived, pattern);
}

const Frame *const *derived_frames(Case *t, const Scope *scope)
{
    const Producer *producer = case_row(t);
    return all_frames(t, scope, producer->derived);
}
