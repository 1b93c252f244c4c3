#include "support/carrier.h"

static const Frame *relayed(Case *t, const char *context)
{
    return given(t, "the bus delivers the message", emit(t, "conform.$nonce", NULL, context),
                 "echo conform.$nonce");
}

SUITE("SESSION-2/2.1/bus-is-stateless", .needs = CORE)
{
    relayed(t, nested(t, "session", full_session(t)));
    expect_session(t, "a later message on that session gains nothing", relayed(t, NULL),
                   J({"@exact": {"session_id": "$session"}}));
    expect_session(t, "a later message with no session gains none", relayed(t, NO_SESSION), J("@absent"));
}

/* A pattern for a session that has none of the full session's values, but for its id. */
static const char *none_of_full_session(Case *t, const char *session)
{
    json_t *pattern = parse(t, still_holding(t, session)), *value;
    const char *name;
    json_object_del(pattern, "session_id");
    json_object_foreach (pattern, name, value)
        json_object_set(pattern, name, parse(t, fill(t, J({"@not": $1}), value)));
    return dump(t, pattern);
}

static const struct first_round {
    CaseInfo info;
    bool matched, ended;
} first_rounds[] = {
    {CASE("after-a-miss"), false, true},
    {CASE("after-a-match", .smoke = true), true, true},
    {CASE("during-a-handler"), true, false},
};

SUITE("SESSION-2/2.2/named-session-not-kept", .needs = CORE, CASES(first_rounds))
{
    const struct first_round *round = case_row(t);
    const char *full_fields = full_session(t), *session = merged(t, full_fields, J({"x_vendor": 1}));
    Turn *first = say(t, "$word", session);
    Call *call = given_call(t, "first.match");
    if (round->matched)
        claim(t, call, "$skill:go");
    else
        dismiss(t, call);
    given(t, "the first round is decided", first, round->matched ? "$skill:go" : END_MARKER);
    if (round->ended)
        finish_turn(t, first);

    Turn *second = say(t, "$word", NULL);
    claim(t, expect_call(t, "the first round's pipeline is forgotten", "third.match"), "$skill_denied:go");
    expect(t, "its denylists are forgotten", second, "$skill_denied:go");
    const Frame *end = finish_turn(t, second);
    expect_session(t, "none of its fields comes back", end, none_of_full_session(t, session));
    expect_session(t, "nor does its dispatch", end,
                   J({"active_handlers": {"@not": {"@has": {"skill_id": {"@not": "$skill_denied"}}}}}));
    const Frame *late = finish_turn(t, first);
    if (!round->ended)
        expect_session(
            t, "the first round ends with its own session", late,
            still_holding(t, merged(t, full_fields, J({"lang": "@any", "response_mode": "@any"}))));
}

SUITE("SESSION-2/2.3/only-default-is-stored", .needs = CORE, .alone = true)
{
    use_fresh_default_session(t);
    default_turn(t, J({"persona_id": "$id", "blacklisted_skills": ["$skill"], "x_own": 1}));
    expect_session(
        t, "a named session gets nothing from the store", unmatched_turn(t, NULL),
        J({"persona_id": "@absent", "blacklisted_skills": {"@not": {"@has": "$skill"}}, "x_own": "@absent"}));

    const char *named = merged(t, full_session(t), J({"x_vendor": 1}));
    Turn *turn;
    dispatch_to(t, &turn, "$skill2:go", named);
    finish_turn(t, turn);
    const Frame *end = unmatched_turn(t, NO_SESSION);
    expect_session(t, "the store gets nothing from a named session", end, none_of_full_session(t, named));
    expect_session(t, "the store keeps its own", end,
                   J({"persona_id": "$id", "blacklisted_skills": ["$skill"]}));
}

#define CONVERSE_PING "ovos.converse.ping|$skill.converse.ping"

/* Converse is the stock component with state across utterances: who may be asked. */
SUITE("SESSION-2/2.4/state-is-projected", .needs = CORE)
{
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", NULL);
    const Frame *end = finish_turn(t, turn);
    const char *converse = J({"pipeline": ["ovos-converse-pipeline-plugin"]});

    Turn *without = say(t, "$word", converse);
    given_unmatched(t, without);
    expect_none(t, "the same id without the state brings no poll", without, CONVERSE_PING);

    Turn *with =
        say(t, "$word", merged(t, merged(t, session_of(t, end), converse), J({"session_id": "$session2"})));
    expect(t, "the returned state under another id does", with, CONVERSE_PING);
    finish_turn(t, with);
}
