#include "GUI-1/producer.h"

SUITE("GUI-1/3.3/null-only-removes", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    GuiOutput bare = produce_page(t, handler, PY(gui.show_image("$nowhere/a.png")));
    expect_value(t, "keys that were never set are left out", bare.values, J({"@each": {"@not": null}}));
    expect_match(t, "an unset __idle is left out", bare.page, J({"data": {"__idle": {"@not": null}}}));

    given_value(t, "a caption is set",
                produce_page(t, handler, PY(gui.show_image("$nowhere/a.png", $word))).values,
                J({"caption": "$word"}));
    expect_value(t, "a key that is dropped goes out as null",
                 produce_page(t, handler, PY(gui.show_image("$nowhere/b.png"))).values, J({"caption": null}));
}
