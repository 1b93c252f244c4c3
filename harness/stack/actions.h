/* What a suite can do to the stack's processes and connections. */
#pragma once

#include "judge/suite.h"

/* ---- For a case that runs alone. A service may leave the bus under these with no finding. ---- */

/* Sends this text as it is, in which $tag is the new scope's tag, on a spare connection, since the bus may
 * drop the sender. It returns when the bus has delivered the frame or dropped it. */
Scope *emit_raw(Case *t, const char *template);

/* Hands this JSON, in which $tag is the new scope's tag, to one service as if the bus had delivered it: for a
 * frame that the bus would stop. */
Scope *emit_past_bus(Case *t, ServiceSet service, const char *template);

/* The kill is a SIGKILL. `environment` (may be NULL) is JSON; starting does not wait. While the BUS
 * is down nothing can be sent, and a service that tries to connect shows as "link refused from NAME". */
void kill_service(Case *t, ServiceSet service);
void start_service(Case *t, ServiceSet service, const char *environment);

/* ---- For any case ---- */

bool service_is_running(Case *t, ServiceSet service);

/* A websocket other than the bus. Its frames are "socket TOPIC from NAME". Connecting is a control. */
void connect_socket(Case *t, const char *name, const char *port, const char *route);

/* Whether the case runs for a plugin of `--subject`, in the place of the one that its row names. */
bool judges_subject(Case *t);
const json_t *subject_of(Case *t); /* as run/subject.h describes it */

const json_t *users_config(Case *t); /* what `--config` gave, or NULL */
const char *clause_of(Case *t);      /* the id of its row */

/* That of --timeout-scale, for a suite that keeps time itself. */
double timeout_scale(Case *t);

/* ---- For a profile's `prepare` ---- */

typedef struct Stack Stack;

/* Makes $home/libfaketime.so lead to the machine's libfaketime, or fails. */
bool link_libfaketime(Stack *stack, GError **error);

/* Makes the empty Python environment $home/throwaway, with uv in its bin folder, and names its site-packages
 * $site. */
bool make_throwaway_environment(Stack *stack, GError **error);
