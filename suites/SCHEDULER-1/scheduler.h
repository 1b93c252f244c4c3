/* Requests to the scheduler, and instants. The owner is $skill; its schedule NAME has the id "$skill-NAME"
 * and the event "$skill.NAME". Times are seconds since the epoch. */
#pragma once

#include "support/suite.h"

#define SCHEDULER_READY "ovos.scheduler.ready"
#define SCHEDULER_MISSED "ovos.scheduler.missed"
#define HOUR 3600.0
#define DAY (24 * HOUR)

/* A remote participant's context. A session that has been through OVOS's own class has many more fields. */
#define REMOTE_CONTEXT \
    J({"source": "satellite", "destination": "hub", "room": [1, null], "session": {"session_id": "$skill-kitchen"}})

/* Sends "ovos.scheduler.VERB" as $skill. `context` may be NULL. The second waits for the answer, which may be
 * missing. Whatever they schedule is cancelled when the case ends. */
Scope *send_scheduler(Case *t, const char *verb, const char *data, const char *context);
const Frame *ask_scheduler(Case *t, const char *verb, const char *data, const char *context);

/* Each gives the answer. A field that is "@absent" is left out. The second and third are controls. */
const Frame *try_schedule(Case *t, const char *name, const char *fields, const char *context);
const Frame *schedule_from(Case *t, const char *name, const char *fields, const char *context);
const Frame *schedule(Case *t, const char *name, const char *fields);
const Frame *get_schedule(Case *t, const char *name);
const Frame *cancel_schedule(Case *t, const char *name);
const Frame *list_schedules(Case *t);

/* Patterns for the answer to a list. */
const char *with_schedule(Case *t, const char *name);
const char *without_schedule(Case *t, const char *name);

/* The schedule "refused", with these fields, is refused with this code. */
void expect_refused(Case *t, const char *label, const char *fields, const char *code);

/* A selector for the report that NAME missed something. */
const char *missed_report(Case *t, const char *name);

/* A time as text, to the millisecond and with the offset +05:30. */
const char *instant(Case *t, double time);

/* The reverse: NAN for what is no instant. */
double time_at(const Frame *frame, const char *path);
double due_of(const Frame *fire);
const json_t *dues_of(Case *t, const Scope *scope, const char *event); /* of its fires so far */

void expect_time(Case *t, const char *label, double time, double wanted);
void expect_time_between(Case *t, const char *label, double time, double earliest, double latest);

/* The array holds exactly `count` instants, `period` apart. */
void expect_instants(Case *t, const char *label, const json_t *array, double first, double period,
                     size_t count);

/* A fire or a stored record holds exactly this context, beside the harness's tag and the scheduler's key. */
void expect_request_context(Case *t, const char *label, const json_t *context, const char *sent);
