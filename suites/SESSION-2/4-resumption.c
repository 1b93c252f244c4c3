#include "support/carrier.h"

/* Core has never seen this id, and nothing announces it. */
SUITE("SESSION-2/4.1/no-handshake-needed", .needs = CORE)
{
    Turn *turn = say(t, "$word", merged(t, full_session(t), J({"pipeline": ["first", "second"]})));
    claim(t, expect_call(t, "its pipeline is used at once", "first.match"), "$skill_denied:other");
    claim(t, expect_call(t, "its denylist is used at once", "second.match"), "$skill:go");
    expect(t, "its utterance is dispatched", turn, "$skill:go");
    finish_turn(t, turn);
}

SUITE("SESSION-2/4.2/resumed-field-by-field", .needs = CORE)
{
    const char *session = merged(t, full_session(t), J({"lang": "en-US"}));
    const Frame *end = unmatched_turn(t, nested(t, "session", session));
    given_match(t, "the first round returns context", end,
                J({"context": {"session": {"intent_context": {"topic": "@object"}}}}));

    const char *resumed = merged(t, session_of(t, end), J({"intent_context": "@absent"}));
    end = unmatched_turn(t, nested(t, "session", resumed));
    expect_session(t, "the context is fresh and the rest is as it was", end,
                   merged(t, session, J({"intent_context": "@empty"})));
}
