/* A stack's websockets, on libwebsockets and served by one thread: the harness's connection to the bus, whose
 * frames go into the transcript, and a tap per service, which relays that service's connections to the bus
 * and so tells who sent each frame. Links and taps record ENTRY_LINK "opened" and "closed" under their name.
 */
#pragma once

#include "bus/fault.h"
#include "bus/transcript.h"

/* A longer frame closes its connection. */
#define WIRE_MAX_FRAME ((size_t)25 << 20)

typedef struct Wire Wire;
typedef struct Link Link; /* owned by the Wire, and valid until that is freed */

/* Borrowed for the wire's life. */
typedef struct {
    Transcript *transcript;
    int bus_port;
    const char *bus_route;
    const Fault *fault; /* may be NULL */
    /* Called on the wire's thread for each frame that the bus delivers, and each opening and closing. */
    void (*listener)(const Entry *entry, void *data);
    void *data;
} WireSpec;

Wire *wire_new(const WireSpec *spec, GError **error);

/* Before wire_start. Gives the loopback port that the service should take for the bus's, or 0 on an error. */
int wire_add_tap(Wire *wire, const char *service, GError **error);

/* Starts the thread, which keeps trying until the bus listens. */
bool wire_start(Wire *wire, GError **error);
void wire_free(Wire *wire);

/* The harness's own connection, whose name is HARNESS_SENDER. If it is lost, it is made again at once. */
Link *wire_main(Wire *wire);

/* Until the harness's own connection is next made, taps drop each new one before its handshake, and record
 * ENTRY_LINK "refused". Else a service would never learn that the bus is down. */
void wire_refuse_services(Wire *wire);

/* A further connection to the bus, for frames that may get their sender dropped. */
Link *wire_connect_spare(Wire *wire, const char *name);

/* A connection to some other websocket on loopback. Its frames become ENTRY_SOCKET. */
Link *wire_connect(Wire *wire, const char *name, int port, const char *route);

/* The service's end of its newest connection that reaches the bus, or NULL. What is sent on it comes to the
 * service as if the bus had delivered it. */
Link *wire_tapped(Wire *wire, const char *service);

/* Both may be called from any thread. Frames wait until the link is open; closing an open one sends them
 * first. */
void link_send(Link *link, const char *bytes, size_t size, bool binary);
void link_close(Link *link);

bool link_is_closed(const Link *link);
const char *link_name(const Link *link);
