#include "GUI-1/producer.h"

/* The stack has no GUI service, so a producer that waits for a display or its answer never gets one. */
SUITE("GUI-1/2.3/no-display-needed", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    Scope *scope = watch(t);
    expect_match(t, "showing returns", try_python(t, handler, PY(gui.show_text($word))),
                 J({"type": "returned"}));
    expect(t, "the values are emitted", scope, "gui.value.set" J({"data": {"text": "$word"}}));
    expect(t, "the page is emitted", scope, "gui.page.show");
    expect_match(t, "releasing returns", try_python(t, handler, PY(gui.release())), J({"type": "returned"}));
}
