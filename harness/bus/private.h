/* What the wire, its links and its taps share. */
#pragma once

#include "bus/senders.h"
#include "bus/wire.h"

#include <libwebsockets.h>
#include <pthread.h>

#define BUS_ROUTE "/core"

typedef enum {
    LINK_MAIN,
    LINK_SPARE,
    LINK_FOREIGN,
    LINK_FROM_SERVICE, /* the two halves of a tapped connection */
    LINK_TO_BUS,
} LinkRole;

struct Link {
    Wire *wire;
    LinkRole role;
    const char *name, *route;
    int port;
    Link *other_half;
    /* The wire's thread alone: */
    struct lws *socket;
    lws_sorted_usec_list_t retry;
    bool dialled, open, broken;
    GString *incoming;
    /* Under the wire's lock: */
    GQueue outgoing;
    bool closing, closed;
};

struct Wire {
    Transcript *transcript;
    Senders *senders;
    WireListener *listener;
    void *listener_data;
    int bus_port;
    const Fault *fault;
    GQueue delayed; /* frames that a fault holds back, on the wire's thread */
    struct lws_context *context;
    struct lws_vhost *client_host;
    Link *main;
    _Atomic unsigned losses;
    pthread_t thread;
    bool started;
    pthread_mutex_t lock;
    GPtrArray *links;
    bool stopping;
};

/* link.c. The wire owns a new link. The second pair sets and reads a flag under the wire's lock. */
Link *link_new(Wire *wire, LinkRole role, const char *name, int port, const char *route);
void link_free(void *data);
void link_mark(Link *link, bool *flag);
bool wire_is_marked(Wire *wire, const bool *flag);
void link_enqueue(Link *link, const char *bytes, size_t size, bool binary);
/* The rest is for the wire's thread alone. */
void link_dial(lws_sorted_usec_list_t *retry);
void link_opened(Link *link, struct lws *socket);
void link_flush(Link *link);
void links_attend(Wire *wire);
lws_callback_function link_event;

/* tap.c */
void tap_accept(Wire *wire, struct lws *socket);
void tap_relay(Link *to, const char *bytes, size_t size, bool binary);
void tap_relay_to_bus(Link *to, const GString *frame, bool binary);
void delayed_free(void *data);
