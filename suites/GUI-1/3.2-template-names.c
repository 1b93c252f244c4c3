#include "GUI-1/display.h"

/* The service may send such a page down a legacy path, so its own websocket proves nothing here. */
SUITE("GUI-1/3.2/only-templates-dispatched", ON_A_DISPLAY)
{
    Display display = given_adapters(t);
    request_page(t, "$skill", J({"page_names": ["$word"]}), NULL);
    request_page(t, "$skill", J({"page_names": ["system_text"]}), NULL);
    request_page(t, "$skill", J({"page_names": ["my_SYSTEM_text", "SYSTEM_text"]}), NULL);
    given_shown(t, display, "$skill2", NULL, NULL);
    expect_none(t, "no such page is dispatched", display.seen, page_shown(t, display, "$skill"));
}

/* A service that logs every page's name diagnoses nothing: the unknown one must draw more than a known one.
 */
SUITE("GUI-1/3.2/unknown-template-logged", ON_A_DISPLAY)
{
    Display display = open_display(t);
    given_shown(t, display, "$skill", J({"page_names": ["SYSTEM_clock"]}), NULL);
    given(t, "the namespace is cleared", request_clear(t, "$skill", NULL),
          namespace_removed(t, display, "$skill"));
    request_page(t, "$skill2", J({"page_names": ["SYSTEM_$word"]}), NULL);
    let_stack_finish(t);
    size_t known =
        count_frames(t, display.seen, "log gui" J({"data": {"line": {"@contains": "SYSTEM_clock"}}}));
    size_t unknown =
        count_frames(t, display.seen, "log gui" J({"data": {"line": {"@contains": "SYSTEM_$word"}}}));
    expect_text(t, "the log singles out the unknown name",
                unknown > known ? "it says more" : "it says no more than of a known name", "it says more");
}

SUITE("GUI-1/3.2/unknown-template-does-not-halt", ON_A_DISPLAY)
{
    Display display = open_display(t);
    expect_value(t, "the entry behind the unknown one is shown",
                 activated_page(t, display, J({"page_names": ["SYSTEM_$word", "SYSTEM_clock"], "index": 1})),
                 J("SYSTEM_clock"));
}
