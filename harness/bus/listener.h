/* A connection to a bus that somebody else started, on libwebsockets. It has no way to send a message. */
#pragma once

#include "base/error.h"

#include <signal.h>

/* All is borrowed, and called on the caller's thread. */
typedef struct {
    const char *url;       /* ws:// or wss:// */
    const char *authority; /* NULL, or a file of certificates to trust in the place of the system's */
    double seconds;        /* 0: until it is stopped */
    volatile sig_atomic_t *stop;
    void (*on_frame)(const char *bytes, size_t size, void *data);
    void (*on_change)(bool connected, const char *why, void *data); /* `why` may be NULL */
    void (*on_tick)(void *data);                                    /* five times a second, while connected */
    void *data;
} ListenerSpec;

/* Dials again whenever the connection is lost or cannot be made. Only a bad address is an error. */
bool listen_to_bus(const ListenerSpec *spec, GError **error);
