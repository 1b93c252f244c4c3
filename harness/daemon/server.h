/* HTTP for daemon/api.h, on one thread that never waits for a client. A connection carries one request. */
#pragma once

#include "daemon/api.h"

typedef struct Server Server;

/* Listens where the settings say. The Api must outlive the server. */
Server *server_new(const Api *api, GError **error);

int server_port(const Server *server);

/* Returns after SIGINT or SIGTERM. */
void server_serve(Server *server);

void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)
