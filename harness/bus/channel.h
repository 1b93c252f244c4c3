/* One TCP connection that carries a websocket. libwebsockets dials, accepts and polls it, but reads no
 * messages from it: its client takes a frame a byte at a time, and its server would answer for the bus. */
#pragma once

#include "bus/framing.h"
#include "bus/wire.h"

#include <libwebsockets.h>
#include <pthread.h>

#define LOOPBACK "127.0.0.1"

typedef struct Channel Channel;

/* All are called on the wire's thread. */
typedef struct {
    bool (*may_dial)(Channel *channel);  /* if not, it is asked again shortly; may be NULL */
    void (*connected)(Channel *channel); /* may be NULL */
    bool (*handshake)(Channel *channel, const char *text, size_t size); /* false closes it */
    void (*message)(Channel *channel, const char *bytes, size_t span);
    void (*closed)(Channel *channel);
} ChannelEvents;

struct Channel {
    Wire *wire;
    const char *name;
    const ChannelEvents *events;
    void *owner;
    Channel *onward; /* where its messages go, to be flushed once for each read */
    /* The wire's thread alone: */
    int port;
    lws_sorted_usec_list_t retry;
    GString *incoming;
    bool shook_hands, closing;
    /* Under the lock; only the wire's thread changes `socket`, which is NULL unless it is connected. */
    pthread_mutex_t lock;
    struct lws *socket;
    int fd;
    GString *outgoing;
    bool congested;
};

void channel_init(Channel *channel, Wire *wire, const char *name, const ChannelEvents *events, void *owner);
void channel_clear(Channel *channel);

/* Any thread may call these three. Queued bytes wait until the channel is connected and flushed. The last
 * is false if the socket did not take everything: the wire's thread must then attend to the channel. */
void channel_queue(Channel *channel, const char *bytes, size_t size);
void channel_queue_message(Channel *channel, MessageKind kind, const char *payload, size_t size, bool masked);
bool channel_try_flush(Channel *channel);

/* The rest is for the wire's thread. A dial goes on until the port listens; closing sends what is queued. */
void channel_dial(Channel *channel, int port);
void channel_dial_again(Channel *channel);
void channel_accept(Channel *channel, struct lws *socket);
void channel_flush(Channel *channel);
void channel_close(Channel *channel);
void channel_note(Channel *channel, const char *event); /* as an ENTRY_LINK */
int channel_event(struct lws *socket, enum lws_callback_reasons reason, const char *bytes, size_t size);
