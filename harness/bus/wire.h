/* A stack's websockets, served by one thread: the harness's connection to the bus, whose frames go into the
 * transcript, and a tap per service, which relays that service's connections to the bus and so tells who sent
 * each frame. Links and taps record ENTRY_LINK "opened" and "closed" under their name. */
#pragma once

#include "bus/fault.h"
#include "bus/transcript.h"

/* A longer frame closes its connection, as it does on ovos-messagebus. */
#define WIRE_MAX_FRAME ((size_t)25 << 20)

typedef struct Wire Wire;
typedef struct Link Link; /* owned by the Wire, and valid until that is freed */

/* Called on the wire's thread for each frame that the bus delivers. */
typedef void WireListener(const Entry *entry, void *data);

/* `quick_route`: the kernel acknowledges at once on loopback, as it does in an isolated stack. */
Wire *wire_new(Transcript *transcript, int bus_port, bool quick_route, WireListener *listener, void *data,
               GError **error);

/* Before wire_start. Gives the loopback port that the service should take for the bus's, or 0 on an error. */
int wire_add_tap(Wire *wire, const char *service, GError **error);

/* Starts the thread, which keeps trying until the bus listens. `fault` is borrowed, and may be NULL. */
void wire_start(Wire *wire, const Fault *fault);
void wire_free(Wire *wire);

/* The harness's own connection, whose name is HARNESS_SENDER. */
Link *wire_main(Wire *wire);

/* How often that connection was lost, and with it perhaps frames. It is made again at once. ovos-messagebus
 * drops whoever sends while another client's connection is closing, so close none without need. */
unsigned wire_losses(Wire *wire);

/* A further connection to the bus, for frames that may get their sender dropped. */
Link *wire_connect_spare(Wire *wire, const char *name);

/* A connection to some other websocket on loopback. Its frames become ENTRY_SOCKET. */
Link *wire_connect(Wire *wire, const char *name, int port, const char *route);

typedef enum {
    TAP_UNUSED,
    TAP_CONNECTED,
    TAP_CLOSED,
} TapState;

/* Both are of the newest connection that the service has made to its tap; the second is false if there is
 * none. */
TapState wire_tap_state(Wire *wire, const char *service);
bool wire_send_past_bus(Wire *wire, const char *service, const char *text);

/* Both may be called from any thread. Frames wait until the link is open; closing an open one sends them
 * first. */
void link_send(Link *link, const char *bytes, size_t size, bool binary);
void link_close(Link *link);

bool link_is_closed(Link *link);
const char *link_name(const Link *link);
