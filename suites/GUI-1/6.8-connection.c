#include "GUI-1/display.h"

static void expect_connected(Case *t, const char *label, bool connected)
{
    const Frame *answer = given(t, "the service answers", emit(t, "gui.status.request", NULL, NULL),
                                "gui.status.request.response");
    expect_match(t, label, answer, fill(t, J({"data": {"connected": $1}}), connected));
}

/* The spec names no topic for the query; this is the one that OVOS's producers ask. */
SUITE("GUI-1/6.8/connected-if-any-adapter-is", ON_A_DISPLAY)
{
    given_adapters(t);
    expect_connected(t, "no adapter has a client", false);
    always_answer(t, "screen-b.any_client_connected", J(true));
    expect_connected(t, "only the second has one", true);
    always_answer(t, "screen-b.any_client_connected", J(false));
    always_answer(t, "screen-a.any_client_connected", J(true));
    expect_connected(t, "only the first has one", true);
}
