#include "ovos/services.h"

/* Its own websocket is route /gui of $port_gui. It has no adapters unless a profile adds conform_gui's. */
const Service gui_service = {
    .name = "gui",
    .bit = GUI,
    .package = "ovos-gui",
    .module = "ovos_gui",
    .probes = {"mycroft.gui_service.is_ready"},
    .setup.config = J({"gui_websocket": {"host": "127.0.0.1", "base_port": "$port_gui", "route": "/gui"}}),
};
