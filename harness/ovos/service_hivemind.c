#include "ovos/services.h"

/* The hub reads neither mycroft.conf's bus address nor its host: by default it listens on every interface. */
const Service hivemind_service = {
    .name = "hivemind",
    .bit = HIVEMIND,
    .package = "hivemind-core",
    .module = "hivemind_core",
    .probes = {"mycroft.HiveMind.is_ready"},
    .setup.files = J({"config/hivemind-core/server.json": {
        "agent_protocol": {"module": "hivemind-ovos-agent-plugin",
                           "hivemind-ovos-agent-plugin": {"host": "127.0.0.1", "port": "$tap_hivemind"}},
        "network_protocol": {"hivemind-websocket-plugin": {"host": "127.0.0.1", "port": "$port_hivemind"}},
        "presence": {"enabled": false}},
        "config/hivemind/_identity.json": {"site_id": "hub"}}),
};

/* All have the same name and session id, so only the hub can tell them apart. `porch` is under a policy, and
 * `hall` leaves its greeting to the client library. */
const Service satellites_service = {
    .name = "satellites",
    .bit = SATELLITES,
    .package = "hivemind-bus-client",
    .module = "conform_satellites",
    .probes = {"conform.satellites.is_ready"},
    .calls = "satellites.desk *.received",
    .setup.files = J({"satellites.json": {
        "port": "$port_hivemind", "name": "twin", "session_id": "shared",
        "allowed_types": ["conform.note", "ovos.utterance.handle", "recognizer_loop:utterance",
                          "ovos.intent.register.template"],
        "satellites": {
            "kitchen": {"session": {}, "metadata": {}},
            "porch": {"session": {"site_id": "porch"},
                      "metadata": {"skill_blacklist": ["denied-at-gate", "denied"],
                                   "intent_blacklist": ["denied-at-gate:go", "other:go"]}},
            "hall": {"metadata": {}}}}}),
};
