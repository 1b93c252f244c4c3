#include "ovos/services.h"

/* The toolboxes are loaded by ovos-phal-plugin-tools, where the lock holds it. */
const Service phal_service = {
    .name = "phal",
    .bit = PHAL,
    .package = "ovos-phal",
    .module = "ovos_PHAL",
    .probes = {"mycroft.PHAL.is_ready"},
    .calls = "box-*",
    .setup.puppets = J({"opm.agents.toolbox": {"box-a": "conform_phal:BoxA", "box-b": "conform_phal:BoxB"}}),
};
