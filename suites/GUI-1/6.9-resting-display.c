#include "GUI-1/producer.h"

SUITE("GUI-1/6.9/no-resting-screen", .needs = SKILLS, CASES(gui_producers))
{
    Scope *life = watch(t);
    Call *handler = open_producer(t);
    produce_page(t, handler, PY(gui.show_text($word)));
    run_python(t, handler, PY(gui.release(); gui.shutdown()));
    expect_none(t, "the idle page is not requested", life,
                "gui.page.show" J({"data": {"page_names": {"@has": "SYSTEM_idle"}}}));
    expect_none(t, "no home screen is registered", life, "homescreen.manager.add|*.register_idle");
}

/* These are the topics of the registry that ovos-gui had before the spec. */
SUITE("GUI-1/6.9/no-home-screen-registry", .needs = GUI)
{
    Scope *listing = emit(t, "homescreen.manager.list", NULL, NULL);
    given(t, "the service answers", emit(t, "gui.status.request", NULL, NULL), "gui.status.request.response");
    expect_none(t, "no list of home screens is served", listing, "homescreen.manager.list.response");
}
