/* What the wire, its links and its taps share. */
#pragma once

#include "bus/senders.h"
#include "bus/wire.h"

#include <libwebsockets.h>
#include <pthread.h>

#define LOOPBACK "127.0.0.1"
#define BUS_ROUTE "/core"
#define LINK_PROTOCOL "bus"
#define TAP_PROTOCOL "tap"
#define RETRY_MICROSECONDS 20000

typedef struct Tap Tap;

typedef enum {
    LINK_MAIN,
    LINK_SPARE,
    LINK_FOREIGN,
} LinkRole;

struct Link {
    Wire *wire;
    LinkRole role;
    const char *name, *route;
    int port;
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
    _Atomic bool wants_attention, stopping;
    pthread_t thread;
    bool started, quick_route;
    pthread_mutex_t lock;
    GPtrArray *links, *taps;
    GQueue past_bus;
};

/* wire.c. Any thread may call for the attention of the wire's, which alone may call the other two. */
void wire_call_attention(Wire *wire);
void wire_note(Wire *wire, const char *name, const char *event);
void wire_acknowledge(struct lws *socket);

/* link.c. The wire owns a new link. */
Link *link_new(Wire *wire, LinkRole role, const char *name, int port, const char *route);
void link_free(void *data);
lws_callback_function link_event;

/* tap.c */
void tap_free(void *data);
lws_callback_function tap_event;

/* Both do, on the wire's thread, what other threads have asked for. */
void links_attend(Wire *wire);
void taps_attend(Wire *wire);
