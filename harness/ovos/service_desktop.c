/* A session D-Bus of the stack's own, for MPRIS. The service itself is conform_desktop.py, which stands for
 * the programs on that bus. */
#include "ovos/services.h"

/* ovos-media looks for the D-Bus only once, so the daemon must be listening before any service starts. */
const Service desktop_service = {
    .name = "desktop",
    .bit = DESKTOP,
    .package = "dbus-next",
    .module = "conform_desktop",
    .probes = {"conform.desktop.is_ready"},
    .calls = "desktop.*",
    .companion = {"dbus-daemon", "--config-file=dbus.conf", "--nofork", "--print-address"},
    .setup.config = J({"media": {"mpris_poll_interval": 0.15}}),
    /* Unlike the machine's session.conf, this names no folder of services that a call could start. */
    .setup.files = "{\"dbus.conf\": \"<busconfig><type>session</type><listen>unix:path=$home/dbus</listen>"
                   "<auth>EXTERNAL</auth><policy context='default'><allow own='*'/>"
                   "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>\"}",
    .setup.env = J({"desktop": {"DBUS_SESSION_BUS_ADDRESS": "unix:path=$home/dbus"},
                    "media": {"DBUS_SESSION_BUS_ADDRESS": "unix:path=$home/dbus"}}),
};
