#include "GUI-1/display.h"

SUITE("GUI-1/6.1/adapters-are-loaded", ON_A_DISPLAY)
{
    needs_puppets(t, GUI);
    Scope *boot = since_boot(t);
    given(t, "the service answers", emit(t, "gui.status.request", NULL, NULL), "gui.status.request.response");
    const char *with_bus = J({"data": {"has_bus": true, "config": "@object"}});
    expect_match(t, "the first adapter is constructed", first_frame(t, boot, "call screen-a.construct"),
                 with_bus);
    expect_match(t, "the second adapter is constructed", first_frame(t, boot, "call screen-b.construct"),
                 with_bus);
}

/* The plain stack has no adapter. */
SUITE("GUI-1/6.1/runs-headless", .needs = GUI, .alone = true)
{
    Scope *scope = watch(t);
    request_values(t, "$skill", J({"text": "$word"}), NULL);
    request_page(t, "$skill", NULL, NULL);
    request_clear(t, "$skill", NULL);
    expect(t, "the service says that no display is connected", emit(t, "gui.status.request", NULL, NULL),
           "gui.status.request.response from gui" J({"data": {"connected": false}}));
    expect_none(t, "nothing raises", scope, "log gui" J({"data": {"line": {"@contains": "Traceback"}}}));
}

static void restart_with_both_adapters(Case *t, G_GNUC_UNUSED void *data)
{
    kill_service(t, GUI);
    start_service(t, GUI, NULL);
    await_ready(t);
}

/* Whichever is constructed first raises, since only a later one can be lost to it. */
SUITE("GUI-1/6.1/broken-adapter-skipped", ON_A_DISPLAY)
{
    Display display = given_adapters(t);
    defer(t, restart_with_both_adapters, NULL);
    kill_service(t, GUI);
    start_service(t, GUI, NULL);
    allow_seconds(t, 30);
    Call *broken = given_call(t, "screen-*.construct");
    const char *sound = g_str_has_prefix(broken->frame->type, "screen-a") ? "screen-b" : "screen-a";
    answer_by_raising(t, broken, "$word");
    await_ready(t);
    allow_seconds(t, 0);

    expect(t, "the failure is logged", display.seen,
           "log gui" J({"data": {"@either": [{"line": {"@contains": "$word"}},
                                            {"line": {"@contains": "screen-"},
                                              "level": {"@regex": "WARN|ERR"}}]}}));
    expect(t, "the other adapter gets pages", request_page(t, "$skill", NULL, NULL),
           text(t, "call %s.template", sound));
}
