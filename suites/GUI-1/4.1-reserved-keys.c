#include "GUI-1/display.h"
#include "GUI-1/producer.h"

/* Alone, since a message without __from holds nothing by which to tell whose it is. */
SUITE("GUI-1/4.1/from-names-the-producer", .needs = SKILLS, .alone = true, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    Scope *scope = watch(t);
    produce_page(t, handler, PY(gui.show_text($word)));
    run_python(t, handler,
               PY(gui["text"] = $word2; gui["__from"] = $skill2; gui.send_event($word); gui.clear()));
    given(t, "the namespace is cleared", scope, "gui.clear.namespace");
    expect_each(t, "each message is from the skill", scope, "gui.value.*|gui.page.*|gui.event.*|gui.clear.*",
                J({"data": {"__from": "$skill"}}));
}

SUITE("GUI-1/4.1/reserved-keys-stripped", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", NULL, NULL);
    const json_t *values = given_values_set(t, display, J({"__idle": 30, "_own": 1, "mark": 1}));
    expect_value(t, "only content is delivered", values, J({"@exact": {"_own": 1, "mark": 1}}));
    if (display.adapters)
        expect_match(t, "a template has only content", given_shown(t, display, "$skill", NULL, NULL),
                     J({"data": {"data": {"@exact": {"_own": 1, "mark": 1}}}}));
}
