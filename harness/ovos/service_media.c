#include "ovos/services.h"

/* MPRIS stays on, as shipped. It finds no D-Bus unless the stack has a desktop of its own. */
const Service media_service = {
    .name = "media",
    .bit = MEDIA,
    .package = "ovos-media",
    .module = "ovos_media",
    .probes = {"mycroft.media.is_ready", "mycroft.audio.is_ready"}, /* older releases call themselves audio */
    .errands = {"ovos.common_play.status"},
    .calls = "backend.* video.*",
    .setup.config = J({"media": {"autoload_backends": false, "dbus_type": "session",
                                 "audio_players": {"puppet": {"module": "puppet-backend"}}}}),
    .setup.puppets = J({"opm.media.audio": {"puppet-backend": "conform_media:Backend"}}),
    /* Unanswered, this holds up each track in older releases. */
    .setup.answers = J({
        "gui.status.request": {"type": "gui.status.request.response", "data": {"connected": false}, "unless": "gui"}}),
};
