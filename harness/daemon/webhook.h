/* A night's summary, posted to a chat. Its address is a secret, and is in no message and no file. */
#pragma once

#include "daemon/ledger.h"

/* Keeps the message in STATE/outbox/ until it has been delivered. `summary` is as summary.json. */
bool webhook_enqueue(const char *state, JobId night, const char *markdown, const json_t *summary,
                     GError **error);

/* Posts all that wait, the oldest first, trying each a few times. */
bool webhook_deliver(const char *state, const char *address, GError **error);
