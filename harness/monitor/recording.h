/* A trace in a file: JSON Lines or a list of messages, a run's transcript, or a recording of ovoscope's. */
#pragma once

#include "monitor/watch.h"

#define LARGEST_FRAME ((size_t)25 << 20)

/* What has been read, of all sources together. */
typedef struct {
    json_int_t frames, unreadable;
    json_t *places; /* of the first of those that were no message */
} Intake;

/* One message as bytes. `place` and `at` are as for a Sighting, but a transcript's line has its own. */
void intake_hear(Intake *intake, Watch *w, const char *source, const char *bytes, size_t size,
                 json_int_t place, double at);

/* "-" is the standard input. Only a file that cannot be read, or a frame past the limit, is an error. */
bool recording_read(const char *path, Watch *w, Intake *intake, GError **error);
