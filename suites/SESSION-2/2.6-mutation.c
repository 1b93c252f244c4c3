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
    Call *handler = run_go_handler(t, &scope, J({"lang": "en-US"}),
                                   J({"intent_context": {"old": {"value": null}, "gone": {"value": null}}}));
    /* Older releases overwrite the session with that of each frame that comes back from the bus. */
    let_stack_react(t);
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              session = SessionManager.get(message);
                              earlier = message.forward("conform.earlier");
                              session.intent_context["new"] = {"value": "a"};
                              del session.intent_context["gone"];
                              session.response_mode = {"skill_id": $skill, "expires_at": 4102444800}));
    const json_t *derived = run_python(t, handler, PY([message.forward("conform.forward"),
                                                       message.reply("conform.reply"), message.response()]));
    const char *written =
        J({"context": {"session": {"response_mode": {"skill_id": "$skill"},
           "intent_context": {"old": "@object", "new": {"value": "a"}, "gone": "@empty"}}}});
    expect_value(t, "forward carries the write", json_array_get(derived, 0), written);
    expect_value(t, "reply carries the write", json_array_get(derived, 1), written);
    expect_value(t, "response carries the write", json_array_get(derived, 2), written);
    expect_value(t, "one derived before it does not", run_python(t, handler, PY(earlier)),
                 J({"context": {"session": {"intent_context": {"new": "@absent", "gone": "@object"}}}}));
}

static const struct ending {
    CaseInfo info;
    const char *id;
    bool raises;
} endings[] = {
    {CASE("completes"), "$session", false},
    {CASE("raises"), "$session", true},
    {CASE("default-completes", .alone = true), "default", false},
    {CASE("default-raises", .alone = true), "default", true},
};

/* A real skill, which says nothing. It edits only what a skill owns. */
SUITE("SESSION-2/2.6/handler-writes-synced", .needs = CORE | SKILLS, CASES(endings))
{
    const struct ending *ending = case_row(t);
    if (ending->info.alone)
        use_fresh_default_session(t);
    const char *session = J({"session_id": $1, "persona_id": "$id", "intent_context": {
        "kept": {"value": "a"}, "changed": {"value": "a", "expires_at": 4102444800}, "gone": {"value": "a"}}});
    Turn *turn;
    Call *handler = turn_to_go_handler(t, &turn, fill(t, session, expand(t, ending->id)));
    let_stack_finish(t); /* core may broadcast the default session, which the skill's process takes over */
    run_python(t, handler, PY(from ovos_bus_client.session import SessionManager;
                              session = SessionManager.get(message);
                              session.intent_context["new"] = {"value": None};
                              session.intent_context["changed"] = {"value": "b", "expires_at": 4102444801};
                              del session.intent_context["gone"];
                              session.response_mode = {"skill_id": $skill, "expires_at": 4102444800}));
    if (ending->raises)
        answer_by_raising(t, handler, "broken");
    else
        dismiss(t, handler);

    const char *synced = J({"persona_id": "$id", "response_mode": {"skill_id": "$skill"}, "intent_context": {
        "kept": {"value": "a"}, "new": "@object", "changed": {"value": "b", "expires_at": 4102444801},
        "gone": "@absent"}});
    expect_session(t, "the terminal event has the edits",
                   await_frame(t, turn, HANDLER_COMPLETE "|" HANDLER_ERROR), synced);
    expect_session(t, "so has the end marker", await_frame(t, turn, END_MARKER), synced);
    if (ending->info.alone)
        expect_session(t, "so has the next turn", unmatched_turn(t, NO_SESSION), synced);
}

/* A merge by entry leaves alone what the handler's session lacks, and so would keep these. */
SUITE("SESSION-2/2.6/pruned-entries-stay-out", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    const char *live = J({"intent_context": {"live": {"value": "a"}, "timed": {"value": "a"},
                                             "counted": {"value": "a"}}});
    given_match(t, "the store holds the entries", default_turn(t, live), nested(t, "context.session", live));

    Turn *turn;
    const Frame *dispatch =
        dispatch_to(t, &turn, "$skill:go", J({"session_id": "default", "intent_context": {
            "timed": {"value": "a", "expires_at": 1}, "counted": {"value": "a", "turns_remaining": 0}}}));
    const char *pruned = J({"intent_context": {"live": "@object", "timed": "@absent", "counted": "@absent"}});
    given_match(t, "the dead ones are pruned", dispatch, nested(t, "context.session", pruned));
    let_store_catch_up(t, turn, dispatch);
    expect_session(t, "the end marker lacks them", finish_turn(t, turn), pruned);
    Turn *next = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}), NO_SESSION);
    expect_session(t, "so does the next turn", await_frame(t, next, END_MARKER), pruned);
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

static const struct push {
    CaseInfo info;
    const char *topic, *member; /* the payload's member that holds the session */
} pushes[] = {
    {CASE("sync"), "ovos.session.sync", "session"},
    {CASE("sync-default", .alone = true), "ovos.session.sync", "session"},
    {CASE("update"), "ovos.session.update_default", "session_data"},
    {CASE("update-default", .alone = true), "ovos.session.update_default", "session_data"},
};

/* CONTEXT-1 section 5 judges the topics that edit intent_context. */
SUITE("SESSION-2/2.6/no-out-of-band-writes", .needs = CORE, CASES(pushes))
{
    const struct push *push = case_row(t);
    if (push->info.alone)
        use_fresh_default_session(t);
    const char *session = fill(t, J({"session_id": $1, "persona_id": "mine"}),
                               push->info.alone ? "default" : expand(t, "$session"));
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", session);
    let_store_catch_up(t, turn, dispatch);
    forward_from(t, dispatch, push->topic,
                 nested(t, push->member, merged(t, session, J({"persona_id": "pushed"}))), NULL);
    let_stack_finish(t);
    expect_session(t, "the turn keeps its own session", finish_turn(t, turn), J({"persona_id": "mine"}));
}
