#include "support/carrier.h"
#include "support/fallback.h"
#include "support/matchers.h"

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

/* What no plugin owns, and so none may touch. */
static const char *bystanding_fields(Case *t)
{
    return merged(t, full_session(t), J({
        "lang": "@absent", "secondary_langs": "@absent", "stt_lang": "@absent", "request_lang": "@absent",
        "detected_lang": "@absent", "pipeline": "@absent", "active_handlers": "@absent",
        "converse_handlers": "@absent", "response_mode": "@absent", "fallback_handlers": "@absent"}));
}

static const struct plugin {
    Matcher matcher;
    const PollProtocol *poll;
} plugins[] = {
    {{.info = CASE("main", .needs = CORE)}, NULL},
    {{.info = CASE("legacy-entry", .needs = CORE)}, NULL},
    {PADACIOSO_MATCHER, NULL},
    {PADATIOUS_MATCHER, NULL},
    {ADAPT_MATCHER, NULL},
    {{.info = CASE("stop", .needs = CORE)}, &stop_poll},
    {{.info = CASE("converse", .needs = CORE)}, &converse_poll},
    {{.info = CASE("fallback", .needs = CORE)}, &fallback_poll},
};

/* A stock plugin sends messages of its own, and hands back a session of its own, only when it has work. */
static void expect_kept_by_plugin(Case *t, const PollProtocol *poll)
{
    json_t *fields = parse(t, bystanding_fields(t));
    drop_absent_members(fields);
    const char *session = dump(t, fields);
    Turn *turn;
    if (poll) {
        turn = run_poll(t, poll, merged(t, session, poll->enlist(t, "$skill")), "+$skill");
        given_winner(t, "the plugin picks the skill", turn, text(t, "$skill:%s", poll->intent));
    } else {
        register_phrase(t, "$skill:go", "$word $word2", NULL);
        given_matchable(t, "$word $word2", "$skill:go", NULL);
        turn = matcher_turn(t, "$word $word2", session);
        given(t, "the plugin matches", turn, "$skill:go");
    }
    expect_text(t, "each message of the turn has it unchanged",
                session_faults(t, turn, "* from core", session), NULL);
}

static void expect_kept_from_legacy_entry(Case *t)
{
    const char *session = merged(t, full_session(t), J({"lang": "en-US"}));
    Turn *turn = emit_turn(t, legacy_topic(t, ENTRY), J({"utterances": ["$word"], "lang": "en-US"}),
                           nested(t, "session", session), END_MARKER, END_MARKER);
    if (await_frame(t, turn, END_MARKER)->missing) {
        given(t, "it takes one on the spec's topic", say(t, "$word", session), END_MARKER);
        absent(t, "the stack no longer takes utterances on the legacy topic");
    }
    expect_each_session(t, "each message of the turn has it unchanged", turn, "* from core", session);
}

SUITE("SESSION-2/6.2/session-propagated", CASES(plugins))
{
    const struct plugin *plugin = case_row(t);
    if (g_str_equal(plugin->matcher.info.name, "legacy-entry")) {
        expect_kept_from_legacy_entry(t);
        return;
    }
    if (plugin != plugins) {
        expect_kept_by_plugin(t, plugin->poll);
        return;
    }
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

    const char *several = merged(t, session, recent_skills(t, "$skill_b $skill_c $skill_a"));
    expect_session(t, "lists of several handlers keep their order and times",
                   unmatched_turn(t, nested(t, "session", several)), several);

    turn = say(t, "$word", session);
    given(t, "the turn ends", turn, END_MARKER);
    expect_each_session(t, "and of an unmatched one, whose lists do not grow", turn, "* from core", session);
}
