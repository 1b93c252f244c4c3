#include "GUI-1/display.h"

static void expect_at_both(Case *t, const char *event, const Scope *scope, const char *arguments)
{
    for (int screen = 'a'; screen <= 'b'; screen++) {
        const char *name = text(t, "screen-%c.%s", screen, event);
        const Frame *call = expect_one(t, text(t, "one %s", name), scope, text(t, "call %s", name));
        expect_match(t, text(t, "the arguments of %s", name), call, nested(t, "data", arguments));
    }
}

SUITE("GUI-1/6.3/every-adapter-gets-every-event", ON_A_DISPLAY)
{
    Display display = given_adapters(t);
    const char *namespace = J({"skill_id": "$skill", "session_id": "$session"});
    const char *content = merged(t, namespace, J({"data": {"text": "$word"}}));
    expect_at_both(t, "update", request_values(t, "$skill", J({"text": "$word"}), NULL), content);

    Scope *shown = request_page(t, "$skill", NULL, NULL);
    expect_at_both(t, "template", shown, merged(t, content, J({"template": "SYSTEM_text"})));
    expect_at_both(t, "activated", shown, namespace);
    let_stack_react(t); /* a second call may follow */
    close_scope(t, shown);

    Scope *again = watch(t);
    given_shown(t, display, "$skill", NULL, NULL);
    expect_none(t, "a namespace that is on top is not activated again", again, "call screen-*.activated");

    Scope *cleared = request_clear(t, "$skill", NULL);
    expect_at_both(t, "deactivated", cleared, namespace);
    expect_at_both(t, "idle", cleared, J({}));
}

SUITE("GUI-1/6.6/exception-spares-other-adapters", ON_A_DISPLAY)
{
    given_adapters(t);
    reserve_calls(t, "screen-*.template");
    request_page(t, "$skill", NULL, NULL);
    answer_by_raising(t, given_call(t, "screen-*.template"), "$word");
    dismiss(t, expect_call(t, "the other adapter gets the page", "screen-*.template"));
}
