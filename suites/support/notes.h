/* A monitor's notes on things that the traffic names, such as sessions or schedules. They live in its
 * `trace_state`, and the oldest go when there are too many. */
#pragma once

#include "support/monitor.h"

#define MOST_NOTES 256

/* Borrowed; NULL if there is none. */
static inline json_t *note_if_any(Watch *w, const char *key)
{
    return json_object_get(trace_state(w), key);
}

/* Borrowed. An object, which is made if there is none. */
static inline json_t *note_on(Watch *w, const char *key)
{
    json_t *notes = trace_state(w);
    if (!json_object_get(notes, key)) {
        if (json_object_size(notes) >= MOST_NOTES)
            json_object_del(notes, worded(w, "%s", json_object_iter_key(json_object_iter(notes))));
        json_object_set_new(notes, key, json_object());
    }
    return json_object_get(notes, key);
}

/* Adds to a count in the note, and gives the sum. */
static inline int note_add(json_t *note, const char *name, int more)
{
    int sum = field_int(note, name) + more;
    json_object_set_new(note, name, json_integer(sum));
    return sum;
}

/* A key for the frame's session and, where that is known, its sender: a case may pose as a service. */
static inline const char *sender_and_session(Watch *w, const Heard *frame)
{
    return worded(w, "%s %s", frame->sender ?: "", frame->session_id);
}
