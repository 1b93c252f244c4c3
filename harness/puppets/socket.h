/* The harness's end of the puppets' Unix socket. A connection is one call: the puppet sends a line, and then
 * answers each order with a line, until an order ends the call. conform_puppet.py has the vocabulary. */
#pragma once

#include "base/error.h"

typedef struct PuppetSocket PuppetSocket;

/* Called on the socket's thread with each line of a call, then with NULL when the puppet has hung up. Calls
 * are numbered from 1. */
typedef void PuppetListener(unsigned call, const char *line, size_t length, void *data);

PuppetSocket *puppet_socket_new(const char *path, PuppetListener *listener, void *data, GError **error);
void puppet_socket_free(PuppetSocket *socket);

/* From any thread, and it never blocks. An order to a call that has ended is dropped. */
void puppet_socket_send(PuppetSocket *socket, unsigned call, const char *line);
