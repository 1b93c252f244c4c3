/* Requests to the scheduler, and instants. The owner is $skill; its schedule NAME has the id "$skill-NAME"
 * and the event "$skill.NAME". Times are seconds since the epoch. */
#pragma once

#include "support/suite.h"

#define SCHEDULER_READY "ovos.scheduler.ready"
#define SCHEDULER_MISSED "ovos.scheduler.missed"
#define HOUR 3600.0
#define DAY (24 * HOUR)

/* A remote participant's context. A session that has been through OVOS's own class has many more fields. */
#define REMOTE_CONTEXT                                                            \
    "{\"source\": \"satellite\", \"destination\": \"hub\", \"room\": [1, null], " \
    "\"session\": {\"session_id\": \"$skill-kitchen\"}}"

/* Sends "ovos.scheduler.VERB" as $skill. `context` may be NULL. The second waits for the answer, which may be
 * missing. Whatever they schedule is cancelled when the case ends. */
Scope *send_scheduler(Case *t, const char *verb, const char *data, const char *context);
const Frame *ask_scheduler(Case *t, const char *verb, const char *data, const char *context);

/* The record of NAME with `fields` on top; a field that is "@absent" is left out. */
const char *schedule_record(Case *t, const char *name, const char *fields);

/* Schedules NAME; its acceptance is a control. Gives the answer. */
const Frame *schedule(Case *t, const char *name, const char *fields);
const Frame *schedule_from(Case *t, const char *name, const char *fields, const char *context);
const Frame *get_schedule(Case *t, const char *name);
const Frame *cancel_schedule(Case *t, const char *name);
const Frame *list_schedules(Case *t);
const json_t *listed_schedule(Case *t, const Frame *list, const char *name); /* its pair, or NULL */
void cancel_when_done(Case *t, const char *owner, const char *id);

/* A record with these fields is refused with this code. */
void expect_refused(Case *t, const char *label, const char *fields, const char *code);
void expect_refused_not_kept(Case *t); /* none of those so far is listed */

/* A selector for the report that NAME missed something. */
const char *missed_report(Case *t, const char *name);

/* Names an instant for templates, to the millisecond and with the offset +05:30, and gives its time. */
double let_instant(Case *t, const char *name, double time);

/* NAN for what is no instant. */
double time_of(const json_t *instant);
double time_at(const Frame *frame, const char *path);
double due_of(const Frame *fire);
const json_t *dues_of(Case *t, const Scope *scope, const char *event); /* of its fires so far */
void expect_time_between(Case *t, const char *label, double time, double earliest, double latest);
void expect_time(Case *t, const char *label, double time, double wanted);

/* The array holds exactly `count` instants, `period` apart. */
void expect_instants(Case *t, const char *label, const json_t *array, double first, double period,
                     size_t count);

/* A fire or a stored record holds exactly this context, beside the harness's tag and the scheduler's key. */
void expect_request_context(Case *t, const char *label, const json_t *context, const char *sent);

/* Counts at once, with no grace time: for a stretch of the transcript that has already settled. */
void expect_settled_count(Case *t, const char *label, const Scope *scope, const char *selector,
                          size_t wanted);
