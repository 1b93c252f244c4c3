#include "support/producers.h"

SUITE("SESSION-2/2.6/updated-session-applied", .needs = CORE)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"], "persona_id": "before"}));
    Call *call = given_call(t, "first.match");
    claim_with(t, call, "$skill:go",
               edited_session(t, call, J({"persona_id": "after", "output_lang": "fr-FR"})));
    given(t, "the claim is dispatched", turn, "$skill:go");
    finish_turn(t, turn);
    expect_each_session(t, "all that follows the match has the plugin's session", turn,
                        "$skill:go|" MATCHED "|ovos.intent.handler.*|" END_MARKER,
                        J({"persona_id": "after", "output_lang": "fr-FR"}));

    dispatch_to(t, &turn, "$skill:go", J({"persona_id": "before"}));
    expect_session(t, "a match without one leaves the session alone", finish_turn(t, turn),
                   J({"persona_id": "before"}));
}

#define WRITE_INTO_CONTEXT PY(context["session"]["persona_id"] = "after")

static const struct writer {
    CaseInfo info;
    const char *call, *write, *result;
} writers[] = {
    {CASE("utterance-transformer"), "utterance-a.transform", WRITE_INTO_CONTEXT, "after"},
    {CASE("metadata-transformer"), "metadata-a.transform", WRITE_INTO_CONTEXT, "after"},
    {CASE("declining-plugin"), "first.match", PY(session.persona_id = "after"), "before"},
};

SUITE("SESSION-2/2.6/writes-only-at-boundaries", .profile = &with_transformers, CASES(writers))
{
    const struct writer *writer = case_row(t);
    Turn *turn = say(t, "$word", J({"pipeline": ["first", "second"], "persona_id": "before"}));
    Call *call = given_call(t, writer->call);
    run_python(t, call, writer->write);
    dismiss(t, call);
    claim(t, given_call(t, "second.match"), "$skill:go");
    expect_session(t, "a write counts only if it is made at a boundary",
                   given(t, "the claim is dispatched", turn, "$skill:go"),
                   fill(t, J({"persona_id": $1}), writer->result));
    finish_turn(t, turn);
}

SUITE("SESSION-2/2.6/handler-writes-ride-on", .needs = CORE | SKILLS)
{
    Scope *scope;
    Call *handler = run_go_handler(
        t, &scope, J({"lang": "en-US"}),
        J({"intent_context": {"old": {"value": null}, "gone": {"value": null}}, "persona_id": "before"}));
    /* Older releases overwrite the session with that of each frame that comes back from the bus. */
    let_stack_react(t);
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              session = SessionManager.get(message);
                              session.intent_context["new"] = {"value": "a"};
                              del session.intent_context["gone"];
                              session.persona_id = "after"));
    const json_t *derived = run_python(t, handler, PY([message.forward("conform.forward"),
                                                       message.reply("conform.reply"), message.response()]));
    const char *written =
        J({"context": {"session": {"persona_id": "after",
           "intent_context": {"old": "@object", "new": {"value": "a"}, "gone": "@empty"}}}});
    expect_value(t, "forward carries the write", json_array_get(derived, 0), written);
    expect_value(t, "reply carries the write", json_array_get(derived, 1), written);
    expect_value(t, "response carries the write", json_array_get(derived, 2), written);
}

/* The handler does nothing itself, so any change is the skill framework's. */
SUITE("SESSION-2/2.6/no-needless-handler-writes", .needs = CORE | SKILLS)
{
    Scope *scope;
    const char *session = full_session(t);
    dismiss(t, run_go_handler(t, &scope, J({"lang": "de-DE"}), session));
    expect_session(t, "the session leaves the handler as it came",
                   given(t, "the handler ends", scope, "mycroft.skill.handler.complete"), session);
}

static const struct round {
    CaseInfo info;
    const char *id;
} rounds[] = {{CASE("named"), "$session"}, {CASE("default", .alone = true), "default"}};

/* Core listens to the last two topics. Each message has the turn's own context, but for the session's fields.
 */
static void send_strays(Case *t, const Frame *like)
{
    const char *stale = J({"session": {"persona_id": "stale", "site_id": "stale",
                                       "intent_context": {"stale": {"value": null}}}});
    forward_from(t, like, "conform.$nonce", NULL, stale);
    forward_from(t, like, "ovos.intent.list", J({"skill_id": "$skill"}), stale);
    forward_from(t, like, "recognizer_loop:audio_output_end", NULL, stale);
    let_stack_react(t); /* an answer to a held call would overtake them */
}

SUITE("SESSION-2/2.6/stray-events-change-nothing", .needs = CORE, CASES(rounds))
{
    const struct round *round = case_row(t);
    if (round->info.alone)
        use_fresh_default_session(t);
    Turn *turn = say(
        t, "$word",
        fill(t, J({"session_id": $1, "pipeline": ["first"], "persona_id": "mine"}), expand(t, round->id)));
    Call *call = given_call(t, "first.match");
    send_strays(t, call->frame);
    claim(t, call, "$skill:go");
    const char *untouched = J({"persona_id": "mine", "site_id": {"@not": "stale"},
                               "intent_context": {"@not": {"stale": "@any"}}});
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_session(t, "events during matching change nothing", dispatch, untouched);
    let_store_catch_up(t, turn, dispatch);
    send_strays(t, dispatch);
    expect_session(t, "events during the handler change nothing", finish_turn(t, turn), untouched);
}
