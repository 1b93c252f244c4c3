#include "support/carrier.h"

/* Objects only: SESSION-1 section 2.5 lets a relay stop a session that is none. */
static const struct odd {
    CaseInfo info;
    const char *session;
} odd_sessions[] = {
    {CASE("default"), J({"session_id": "default", "site_id": "$id"})},
    {CASE("empty"), "{}"},
    {CASE("malformed-fields"),
     J({"session_id": 5, "lang": null, "pipeline": "first", "location": {"lat": 999}})},
    {CASE("unknown-keys"), J({"session_id": "$session", "x_vendor": [1.5, {"ü": null}], "pipeline": []})},
};

SUITE("SESSION-2/6.1/bus-leaves-session-alone", .needs = CORE, CASES(odd_sessions))
{
    const struct odd *row = case_row(t);
    Scope *sent = emit(t, "conform.$nonce", NULL,
                       nested(t, "session", merged(t, J({"session_id": "@absent"}), row->session)));
    expect_session(t, "the session is delivered as it was sent",
                   expect_one(t, "the message is delivered once", sent, "echo conform.$nonce"),
                   nested(t, "@exact", row->session));
}

SUITE("SESSION-2/6.2/session-propagated", .needs = CORE)
{
    const char *session = merged(t, full_session(t), J({"lang": "en-US", "pipeline": ["second", "first"]}));
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", session);
    finish_turn(t, turn);
    const char *unchanged = still_holding(t, session);
    expect_each_session(t, "each plugin's message has it unchanged", turn, "call *.match", unchanged);
    expect_each_session(t, "each message of the turn has it unchanged", turn, "* from core", unchanged);

    fail_handler(t, dispatch_to(t, &turn, "$skill:go", session), "broken");
    await_frame(t, turn, END_MARKER);
    expect_each_session(t, "so has each of a failed turn", turn, "* from core", unchanged);

    turn = say(t, "$word", session);
    given(t, "the turn ends", turn, END_MARKER);
    expect_each_session(t, "and of an unmatched one, whose lists do not grow", turn, "* from core", session);
}
