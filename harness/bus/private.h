/* What the wire, its links and its taps share. */
#pragma once

#include "bus/senders.h"
#include "bus/wire.h"

#include <libwebsockets.h>
#include <pthread.h>

#define LOOPBACK "127.0.0.1"
#define PROTOCOL "bus"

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
    const char *name, *route; /* interned */
    int port;
    Link *other_half;
    _Atomic bool open, closing, closed;
    /* The wire's thread alone: */
    struct lws *socket;
    lws_sorted_usec_list_t retry;
    bool dialled, broken;
    GString *incoming;
    /* Under the wire's lock: */
    GQueue outgoing;
};

struct Wire {
    WireSpec spec;
    Senders *senders;
    struct lws_context *context;
    struct lws_vhost *client_host;
    Link *main;
    pthread_t thread;
    bool started;
    _Atomic bool wants_attention, stopping, refusing;
    GQueue delayed; /* frames that a fault holds back; the wire's thread alone */
    pthread_mutex_t lock;
    GPtrArray *links; /* under the lock; it only grows */
};

/* wire.c: has the wire's thread attend to every link. */
void wire_call_attention(Wire *wire);

/* link.c. The wire owns a link once it is added. Any thread may call these four. */
Link *link_new(Wire *wire, LinkRole role, const char *name, int port, const char *route);
Link *link_add(Link *link);
void link_free(void *data);
void link_enqueue(Link *link, const char *bytes, size_t size, bool binary);
/* The rest is for the wire's thread. To attend is to dial, to write what is queued, or to close. */
void link_attend(Link *link);
lws_callback_function link_event;

/* tap.c */
Link *tap_accept(Wire *wire, struct lws *socket);
void tap_relay(Link *from, const GString *frame, bool binary);
