#include "support/carrier.h"
#include "support/requests.h"

SUITE("SESSION-1/2.1/omitted-override-defaults", .profile = &configured_device)
{
    Turn *turn = say_with(t, J({"utterances": ["$word"]}), J({"session": {"persona_id": "$id"}}));
    Call *call = expect_call(t, "the configured pipeline is used", "third.match");
    expect_match(t, "the configured language is used", call->frame, J({"data": {"lang": "it-IT"}}));
    claim(t, call, "denied-by-config:go");
    claim(t, expect_call(t, "the configured denylist turns a claim down", "second.match"), "$skill:go");
    given(t, "a claim is dispatched", turn, "$skill:go|denied-by-config:go");
    finish_turn(t, turn);
    expect_none(t, "the skill that the configuration denies is not dispatched", turn, "denied-by-config:go");
    expect_none(t, "no other plugin is asked", turn, "call first.match|tiered.*");
}

/* The device's own session holds state meanwhile: that is the nearest thing to a default for these fields. */
SUITE("SESSION-1/2.1/omitted-state-is-empty", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    given_match(t, "the default session holds state", default_turn(t, full_session(t)),
                J({"context": {"session": {"active_handlers": {"@length": 1}}}}));

    const char *empty = J({"active_handlers": "@empty", "converse_handlers": "@empty",
                           "response_mode": "@empty", "intent_context": "@empty"});
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    expect_match(t, "a plugin finds no state", given(t, "a plugin is asked", turn, "call first.match"),
                 nested(t, "data.session", empty));
    expect_session(t, "the turn ends with none", await_frame(t, turn, END_MARKER), empty);
}

static const struct {
    const char *name, *context;
} unnamed_sessions[] = {
    {"no session", NO_SESSION},
    {"an empty session", J({"session": {"session_id": "@absent"}})},
    {"a null session", J({"session": null})},
    {"a session with no id", J({"session": {"session_id": "@absent", "lang": "en-US"}})},
};

static const Frame *dispatch_for(Case *t, const char *context)
{
    if (first_time(t, "a fresh default session"))
        use_fresh_default_session(t);
    always_answer(t, "third.match", match_of(t, "$skill:go", NULL));
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), context);
    const Frame *dispatch = await_frame(t, turn, "$skill:go");
    finish_turn(t, turn);
    return dispatch;
}

static const struct consumer {
    CaseInfo info;
    const Frame *(*served)(Case *t, const char *context);
} consumers[] = {{CASE("core", .needs = CORE, .alone = true), dispatch_for}, SERVICE_CASES(service_answer)};

SUITE("SESSION-1/2.1/absent-session-is-served", CASES(consumers))
{
    const struct consumer *consumer = case_row(t);
    for (size_t i = 0; i < G_N_ELEMENTS(unnamed_sessions); i++)
        expect_session(t, text(t, "%s is served as the default one", unnamed_sessions[i].name),
                       consumer->served(t, unnamed_sessions[i].context),
                       J({"@either": ["@empty", {"session_id": {"@either": ["default", "@absent"]}}]}));
}
