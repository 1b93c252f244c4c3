/* Websocket messages as bytes (RFC 6455, section 5). */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    MESSAGE_TEXT = 1,
    MESSAGE_BINARY = 2,
    MESSAGE_CLOSE = 8, /* this and those above control the connection */
    MESSAGE_PING = 9,
    MESSAGE_PONG = 10,
} MessageKind;

/* How many of these bytes make the first message, with all its fragments; 0 if some have yet to come. */
size_t message_span(const char *bytes, size_t size);

/* Replaces `payload` with that of a whole message, unmasked and joined. */
MessageKind message_read(const char *bytes, size_t span, GString *payload);

/* Appends a message of one frame. A server takes only masked ones, and a client only others. */
void message_write(GString *out, MessageKind kind, const char *payload, size_t size, bool masked);
