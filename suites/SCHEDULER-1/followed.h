/* For monitors: follows each schedule from its request on. Call one of the first two on every frame that the
 * monitor hears. Results are borrowed. */
#pragma once

#include "support/monitor.h"

#define ACCEPTANCE "ovos.scheduler.schedule|ovos.scheduler.schedule.response"

/* The record that this frame accepts, or NULL. */
const json_t *record_accepted(Watch *w, const Heard *frame);

/* The note on the schedule that this frame fires, or NULL. It has the request's "record" and "context", the
 * last missed "report", and "restarted" once the scheduler has been. A monitor may add to it. */
json_t *schedule_fired(Watch *w, const Heard *frame);

bool is_given(const json_t *record, const char *path); /* and not null */
bool is_one_shot(const json_t *record);

/* In seconds since 1970; NAN for what is no instant. */
double instant_of(const json_t *text);
