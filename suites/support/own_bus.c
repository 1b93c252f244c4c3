#include "support/own_bus.h"

void bind_to_own_bus(Case *t, const char *plugin, const char *lesson)
{
    let_text(t, "bound", plugin);
    invoke(t, host(t), "own_bus", J({"@call": "ovos_utils.fakebus:FakeBus"}));
    invoke(t, host(t), NULL, J({"@call": "$bound.bind", "args": [{"@get": "own_bus"}]}));
    if (!lesson)
        return;
    let(t, "lesson", parse(t, lesson));
    invoke(t, host(t), NULL, J({"@call": "own_bus.emit",
                                "args": [{"@call": "ovos_bus_client.message:Message", "args": "$lesson"}]}));
}
