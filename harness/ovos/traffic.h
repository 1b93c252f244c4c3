/* What a stack's services sent, in a form that two runs can be compared by: the shapes of frames, and how
 * long turns took. Names that a case invented are replaced by "*". */
#pragma once

#include "bus/transcript.h"

typedef struct Traffic Traffic;

/* `lateness` tells how much of a span of time the machine may have taken. */
Traffic *traffic_new(double (*lateness)(void *data, double from, double to), void *data);

/* `name` is borrowed for the traffic's life. An attempt owns the frames from `from` up to `to` that bear its
 * nonce, or if it was alone all of them. What follows races with its teardown. */
void traffic_add_attempt(Traffic *traffic, const char *name, const char *nonce, bool alone, size_t from,
                         size_t to);

/* Give it the entries in order, once all attempts are added. */
void traffic_read(const Entry *entry, const json_t *frame, void *data);

/* Frees it, and gives "shapes", "sent", "sent_unmarked" and "turns" of a stack in docs/results.md. */
json_t *traffic_finish(Traffic *traffic);
