#include "support/producers.h"

#define UNKNOWN_KEYS J({"x_vendor": {"tier": [1, "two", {"deep": null}]}, "x_flag": false, "x_text": ""})

/* A consumer that turns the message down fails the control, so the row cannot pass. */
SUITE("SESSION-1/2.4/unknown-key-accepted", CASES(producers))
{
    Scope *scope = provoke(t, merged(t, UNKNOWN_KEYS, J({"location": {"tz": "Europe/Lisbon", "floor": 3}})));
    expect_derived(t, "the message is served in its own session", scope, J({"session_id": "$session"}));
}

SUITE("SESSION-1/2.4/unknown-key-kept", CASES(producers))
{
    Scope *scope = provoke(t, merged(t, UNKNOWN_KEYS, J({"location": {"tz": "Europe/Lisbon", "floor": 3}})));
    expect_derived(t, "unknown keys are kept", scope, UNKNOWN_KEYS);
    expect_derived(t, "an unknown key of location is kept", scope, J({"location": {"floor": 3}}));
}
