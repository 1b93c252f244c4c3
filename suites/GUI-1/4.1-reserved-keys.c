#include "GUI-1/display.h"
#include "GUI-1/producer.h"

/* Alone, since a message without __from holds nothing by which to tell whose it is. */
SUITE("GUI-1/4.1/from-names-the-producer", .needs = SKILLS, .alone = true, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    Scope *scope = watch(t);
    produce_page(t, handler, "show_text", J(["$word"]));
    call_producer(t, handler, "__setitem__", J(["text", "$word2"]));
    call_producer(t, handler, "__setitem__", J(["__from", "$skill2"]));
    call_producer(t, handler, "send_event", J(["$word"]));
    call_producer(t, handler, "clear", NULL);
    given(t, "the namespace is cleared", scope, "gui.clear.namespace");
    expect_each(t, "each message is from the skill", scope, "gui.value.*|gui.page.*|gui.event.*|gui.clear.*",
                J({"data": {"__from": "$skill"}}));
}

SUITE("GUI-1/4.1/reserved-keys-stripped", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", NULL, NULL);
    given_values_set(t, display, "$skill", J({"__idle": 30, "_own": 1, "mark": 1}));
    expect_value(t, "only content is delivered", displayed_values(t, display, "$skill"),
                 J({"@exact": {"_own": 1, "mark": 1}}));
    if (display.adapters)
        expect_match(t, "a template has only content", given_shown(t, display, "$skill", NULL, NULL),
                     J({"data": {"data": {"@exact": {"_own": 1, "mark": 1}}}}));
}

static void expect_plain_keys(Case *t, const GuiHelper *helper, GuiOutput output)
{
    const char *key, *reserved = NULL;
    json_t *value;
    json_object_foreach ((json_t *)output.values, key, value)
        reserved = g_str_has_prefix(key, "__") ? key : reserved;
    expect_that(t, text(t, "%s sets no reserved key", helper->method), !reserved, reserved);
}

SUITE("GUI-1/4.1/no-reserved-session-keys", .needs = SKILLS, CASES(gui_producers))
{
    with_each_helper(t, expect_plain_keys);
}
