/* The puppet calls that are open on a stack. A call is known by the transcript entry that opened it. One that
 * no case attends gets its neutral answer at once, unless it is parked. Any thread may use this. */
#pragma once

#include "bus/transcript.h"

typedef struct Calls Calls;

/* Told, on the socket's thread, of each value that a puppet reports. */
typedef void ValueListener(const Entry *entry, void *data);

Calls *calls_new(const char *socket_path, Transcript *transcript, ValueListener *listener, void *data,
                 GError **error);
void calls_free(Calls *calls);

/* Calls that mention the token wait from now on; "" is mentioned by all. The token is borrowed until
 * calls_leave, which dismisses those still waiting. */
void calls_attend(Calls *calls, const char *token);
void calls_leave(Calls *calls, const char *token);

/* A new array of the entries of the calls that nobody has taken, oldest first: those that mention the token,
 * and if `parked`, the parked ones too. */
GPtrArray *calls_waiting(Calls *calls, const char *token, bool parked);

/* False if somebody else was first, or the puppet has hung up. With `followed`, its hanging up is recorded
 * as an ENTRY_LINK "ended". */
bool calls_take(Calls *calls, const Entry *entry, bool followed);

void calls_order(Calls *calls, const Entry *entry, const char *order);

#define ORDER_DISMISS "{}"
