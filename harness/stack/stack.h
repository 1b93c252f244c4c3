/* One running stack: its services, their private home, and everything that they say.
 *
 * Names, for set-ups and suites: $home; $config, $data, $state and $cache (the XDG folders); $tmp; $python;
 * $uv; $puppets (the folder on PYTHONPATH); $nowhere (a URL that refuses); $tap_SERVICE (the port on which
 * that service finds the bus); and $port_ANYTHING, a free loopback port that stays reserved. */
#pragma once

#include "base/process.h"
#include "bus/wire.h"
#include "stack/calls.h"
#include "stack/services.h"

/* Borrowed for the stack's life. */
typedef struct {
    const char *home;       /* a folder to make, and to remove at the end */
    const char *log_folder; /* receives SERVICE.log */
    const char *python, *skills_python, *uv;
    ServiceSet services;
    const Profile *profile; /* may be NULL, as may the next four */
    const Fault *fault;
    const json_t *subject;  /* the plugin under `--subject`: $subject, $subject_group and $subject_module */
    const json_t *config;   /* the user's, merged last */
    const json_t *commands; /* {service: command line} */
    int preloader;          /* the socket of stack/preloader.h, or -1 */
    bool isolated, bridge;
    double time_scale;
} StackSpec;

/* Starts the services and waits until all are ready. A failure's message ends with that service's log. */
Stack *stack_boot(const StackSpec *spec, GError **error);
void stack_free(Stack *stack);

/* Borrowed. */
const StackSpec *stack_spec(const Stack *stack);
Transcript *stack_transcript(const Stack *stack);
Wire *stack_wire(const Stack *stack);
Calls *stack_calls(const Stack *stack);

/* A TemplateLookup for the stack's names. A `prepare` hook may add names; the value's reference is taken. */
const json_t *stack_lookup(const char *name, void *data);
void stack_define(Stack *stack, const char *name, json_t *value);

/* Takes over a process that a `prepare` hook started, and kills it once the services have stopped. */
void stack_adopt(Stack *stack, Process *process);

/* The environment of a service, with `changes` (which may be NULL) on top. The caller frees it. */
GStrv stack_environment(Stack *stack, const Service *service, const json_t *changes);

/* NULL while all is well; else a borrowed text that says which service died, or which limit was passed. */
const char *stack_trouble(Stack *stack);

/* The service whose death is that trouble, or NULL. */
const Service *stack_casualty(Stack *stack);

/* Sends a readiness probe to the running ones of these services, behind all that was sent before, and gives
 * its number. The second gives those that have yet to answer it. */
unsigned stack_probe(Stack *stack, ServiceSet services);
ServiceSet stack_silent(Stack *stack, ServiceSet services, unsigned probe);

/* The same for every service; but while one such probe is unanswered, all callers wait to share the next. */
unsigned stack_share_probe(Stack *stack);

/* The CPU time that the services' processes have used, as it was at most `max_age` seconds ago. */
double stack_cpu_seconds(Stack *stack, double max_age);

/* For a case that has the stack alone. The kill is a SIGKILL; the start does not wait for readiness. */
void stack_kill_service(Stack *stack, const Service *service);
bool stack_start_service(Stack *stack, const Service *service, const json_t *environment, GError **error);
