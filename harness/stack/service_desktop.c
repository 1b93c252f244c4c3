/* A session D-Bus of the stack's own, for MPRIS. The service itself is conform_desktop.py, which stands for
 * the programs on that bus. */
#include "stack/stack.h"

#include <fcntl.h>
#include <unistd.h>

#define START_MILLISECONDS 30000

/* ovos-media looks for the bus only once, so the daemon must be listening before any service starts. It
 * prints its address when it is. */
static bool start_dbus(Stack *stack, GError **error)
{
    const char *home = stack_spec(stack)->home;
    const char *const argv[] = {"dbus-daemon", "--config-file=dbus.conf", "--nofork", "--print-address",
                                NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_trouble(error, "cannot make a pipe for dbus-daemon");
    Process *daemon = process_start(
        &(ProcessSpec){.argv = argv, .env = (const char *const[]){NULL}, .folder = home, .out = ends[1]},
        error);
    close(ends[1]);
    char address[1024];
    bool listening = daemon &&
                     g_poll(&(GPollFD){.fd = ends[0], .events = G_IO_IN}, 1, START_MILLISECONDS) > 0 &&
                     read(ends[0], address, sizeof address) > 0;
    close(ends[0]);
    if (!daemon)
        return false;
    stack_adopt(stack, daemon);
    return listening || fail_trouble(error, "dbus-daemon did not start to listen in %s", home);
}

const Service desktop_service = {
    .name = "desktop",
    .bit = DESKTOP,
    .package = "dbus-next",
    .module = "conform_desktop",
    .probes = {"conform.desktop.is_ready"},
    .setup.config = J({"media": {"mpris_poll_interval": 0.15}}),
    /* Unlike the machine's session.conf, this names no folder of services that a call could start. */
    .setup.files = "{\"dbus.conf\": \"<busconfig><type>session</type><listen>unix:path=$home/dbus</listen>"
                   "<auth>EXTERNAL</auth><policy context='default'><allow own='*'/>"
                   "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>\"}",
    .setup.env = J({"desktop": {"DBUS_SESSION_BUS_ADDRESS": "unix:path=$home/dbus"},
                    "media": {"DBUS_SESSION_BUS_ADDRESS": "unix:path=$home/dbus"}}),
    .setup.prepare = start_dbus,
};
