#include "support/producers.h"

#define UNKNOWN_KEYS J({"x_vendor": {"tier": [1, "two", {"deep": null}]}, "x_flag": false, "x_text": ""})

static const char *unfamiliar_session(Case *t)
{
    return merged(t, UNKNOWN_KEYS, J({"location": {"tz": "Europe/Lisbon", "floor": 3}}));
}

SUITE("SESSION-1/2.4/unknown-key-accepted", CASES(producers))
{
    const char *label = "the message is served in its own session";
    if (is_served(t, unfamiliar_session(t))) {
        expect_derived(t, label, provoke(t, unfamiliar_session(t)), J({"session_id": "$session"}));
    } else {
        given_that(t, "a plain session is served", is_served(t, NULL), "it is not");
        expect_that(t, label, false, "turned down");
    }
}

SUITE("SESSION-1/2.4/unknown-key-kept", CASES(producers))
{
    Scope *scope = provoke(t, unfamiliar_session(t));
    expect_derived(t, "unknown keys are kept", scope, UNKNOWN_KEYS);
    expect_derived(t, "an unknown key of location is kept", scope, J({"location": {"floor": 3}}));
}
