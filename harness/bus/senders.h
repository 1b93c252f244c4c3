/* Who sent the frame that the bus has just delivered. A frame does not say, so each is noted on its way to
 * the bus and looked up when it comes back. Any thread may use this. */
#pragma once

#include <stddef.h>

typedef struct Senders Senders;

Senders *senders_new(void);
void senders_free(Senders *senders);

/* `sender` must outlive this object; the bytes are copied. */
void senders_note(Senders *senders, const char *sender, const char *raw, size_t size);

/* Forgets the oldest noted frame with these bytes, or else this JSON, and gives its sender. A frame that
 * nobody sent is the bus's own: "bus". */
const char *senders_take(Senders *senders, const char *raw, size_t size);
