#include "GUI-1/producer.h"

#include <stdlib.h>
#include <string.h>

SUITE("GUI-1/8.1/carries-the-session", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    Scope *scope = watch(t);
    produce_page(t, handler, PY(gui.show_text($word)));
    run_python(t, handler, PY(gui.clear()));
    const char *in_session = J({"context": {"session": {"session_id": "$session"}}});
    expect_each(t, "values carry the session", scope, "gui.value.set", in_session);
    expect_each(t, "the page carries the session", scope, "gui.page.show", in_session);
    expect_each(t, "the clear carries the session", scope, "gui.clear.namespace", in_session);
}

SUITE("GUI-1/8.2/values-batched", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    expect_one(t, "a first page has one batch", produce_page(t, handler, PY(gui.show_text("a", "b"))).scope,
               "gui.value.set");
    expect_one(t, "a page over another has one batch",
               produce_page(t, handler, PY(gui.show_text("c", "d"))).scope, "gui.value.set");
}

static void expect_cleared_by(Case *t, Call *handler, const char *call)
{
    produce_page(t, handler, PY(gui.show_text($word)));
    Scope *scope = watch(t);
    run_python(t, handler, call);
    expect(t, text(t, "%s clears the namespace", method_of(t, call)), scope,
           "gui.clear.namespace" J({"data": {"__from": "$skill"}}));
}

SUITE("GUI-1/8.2/clears-when-done", .needs = SKILLS, CASES(gui_producers))
{
    Call *handler = open_producer(t);
    expect_cleared_by(t, handler, PY(gui.release()));
    expect_cleared_by(t, handler, PY(gui.shutdown()));
}

/* A line of the kernel's table of sockets: the local port, no peer, and the state LISTEN. */
static bool is_listening(Case *t, const char *sockets, const char *port)
{
    return strstr(sockets, text(t, ":%04lX 00000000:0000 0A", strtoul(expand(t, port), NULL, 10))) != NULL;
}

/* The plain stack has no adapter, so whatever listens on the configured port is the service. */
SUITE("GUI-1/8.3/no-client-transport", .needs = GUI)
{
    given(t, "the service answers", emit(t, "gui.status.request", NULL, NULL), "gui.status.request.response");
    const char *sockets = read_file(t, "/proc/net/tcp") ?: "";
    given_text(t, "the bus's port shows as listening",
               is_listening(t, sockets, "$port_bus") ? "listening" : "closed", "listening");
    expect_text(t, "nothing listens for display clients",
                is_listening(t, sockets, "$port_gui") ? "the service listens on gui_websocket.base_port"
                                                      : NULL,
                NULL);
}
