/* What the wire, its channels, links and taps share. */
#pragma once

#include "bus/channel.h"
#include "bus/senders.h"

#define BUS_ROUTE "/core"
#define PROTOCOL "channel"

typedef enum {
    LINK_MAIN,
    LINK_SPARE,
    LINK_FOREIGN,
} LinkRole;

struct Wire {
    Transcript *transcript;
    Senders *senders;
    WireListener *listener;
    void *listener_data;
    int bus_port;
    bool quick_route, started;
    const Fault *fault;
    struct lws_context *context;
    struct lws_vhost *client_host;
    Link *main;
    pthread_t thread;
    _Atomic unsigned losses;
    _Atomic bool wants_attention, stopping;
    /* The wire's thread alone: */
    GQueue delayed;   /* frames that a fault holds back */
    GString *payload; /* of the message in hand */
    /* Under the lock. Both only grow. */
    pthread_mutex_t lock;
    GPtrArray *links, *taps;
};

/* wire.c: has the wire's thread attend to every link and tap. */
void wire_call_attention(Wire *wire);

/* link.c. The wire owns a new link. */
Link *link_new(Wire *wire, LinkRole role, const char *name, int port, const char *route);
void link_free(void *data);
bool link_is_open(Link *link);
void link_attend(void *data);

/* tap.c */
void tap_accept(Wire *wire, struct lws *socket);
void tap_free(void *data);
void tap_attend(void *tap);
