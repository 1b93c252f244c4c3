#include "GUI-1/display.h"

#define OTHER_SESSION J({"session": {"session_id": "$session2"}})

SUITE("GUI-1/5.1/stack-per-session", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", NULL, NULL);
    given_shown(t, display, "$skill2", NULL, OTHER_SESSION);
    request_clear(t, "$skill2", NULL);
    expect_none(t, "a page in another session supersedes nothing", display.seen,
                namespace_removed(t, display, "$skill"));
    expect_none(t, "a clear in another session removes nothing", display.seen,
                namespace_removed(t, display, "$skill2"));
}

static void expect_update(Case *t, const char *label, const char *values, const char *context,
                          const char *pattern)
{
    Scope *scope = request_values(t, "$skill", values, context);
    expect_match(t, label, given(t, "an update is delivered", scope, "call screen-a.update"),
                 nested(t, "data", pattern));
}

SUITE("GUI-1/5.1/routed-by-session-id", ON_A_DISPLAY)
{
    Display display = given_adapters(t);
    expect_update(t, "the site does not route", J({"a": 1}), J({"session": {"site_id": "$id"}}),
                  J({"session_id": "$session"}));
    expect_update(t, "another session has its own data", J({"b": 2}), OTHER_SESSION,
                  J({"session_id": "$session2", "data": {"@exact": {"b": 2}}}));
    expect_update(t, "no session means default", J({"c": 3}), J({"session": "@absent"}),
                  J({"session_id": "default", "data": {"@exact": {"c": 3}}}));
    expect_update(t, "an empty session means default", J({"d": 4}), J({"session": {"session_id": "@absent"}}),
                  J({"session_id": "default", "data": {"@exact": {"c": 3, "d": 4}}}));
    expect_match(t, "a template has its session's data", given_shown(t, display, "$skill", NULL, NULL),
                 J({"data": {"session_id": "$session", "data": {"@exact": {"a": 1}}}}));
}
