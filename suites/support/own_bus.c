#include "support/own_bus.h"

void bind_to_own_bus(Case *t, const char *plugin, const char *lesson)
{
    run_python(t, host(t),
               fill(t, PY(from ovos_utils.fakebus import FakeBus; own_bus = FakeBus(); $1.bind(own_bus)),
                    as_python(plugin)));
    if (lesson)
        run_python(t, host(t),
                   fill(t, PY(from ovos_bus_client.message import Message; own_bus.emit(Message(*$1))),
                        parse(t, lesson)));
}
