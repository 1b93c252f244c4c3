/* One running stack: its services, their private home, and everything that they say.
 *
 * Names, for set-ups and suites: $home; $config, $data, $state and $cache (the XDG folders); $tmp; $python;
 * $uv; $puppets (the folder on PYTHONPATH); $nowhere (a URL that refuses); $tap_SERVICE (the port on which
 * that service finds the bus); and $port_ANYTHING, a free loopback port that stays reserved. */
#pragma once

#include "base/process.h"
#include "bus/fault.h"
#include "judge/target.h"
#include "sandbox/grant.h"
#include "stack/trouble.h"

/* Borrowed for the stack's life. */
typedef struct {
    const char *home;       /* a folder to make, and to remove at the end */
    const char *log_folder; /* receives SERVICE.log */
    const char *python, *skills_python, *uv;
    ServiceSet services;
    const Profile *profile; /* may be NULL, as may the next five */
    const Fault *fault;
    const json_t *subject;  /* the plugin under `--subject`: $subject, $subject_group and $subject_module */
    const json_t *config;   /* the user's, merged last */
    const json_t *commands; /* {service: command line} */
    const json_t *races;    /* as gaps_race_sites gives them */
    const json_t *debug;    /* NULL, or for `run --debug` {an installed folder: the checkout's own} */
    int preloader;          /* the socket of stack/preloader.h, or -1 */
    Means means;
    const json_t *readable, *command_readable; /* paths open to every service, and to those of `commands` */
    bool bridge;
    double time_scale;
} StackSpec;

/* Starts the services and waits until all are ready. A failure's message ends with that service's log. */
Stack *stack_boot(const StackSpec *spec, GError **error);
void stack_free(Stack *stack);

/* Borrowed. */
const StackSpec *stack_spec(const Stack *stack);
Target stack_target(Stack *stack);

/* A TemplateLookup for the stack's names. A `prepare` hook may add names; the value's reference is taken. */
const json_t *stack_lookup(const char *name, void *data);
void stack_define(Stack *stack, const char *name, json_t *value);
bool stack_may_define(const char *name);

/* The environment of a service, with `changes` (which may be NULL) on top. The caller frees it. */
GStrv stack_environment(Stack *stack, const Service *service, const json_t *changes);

/* A ruleset for ProcessSpec, to be declared g_auto: 0 if there is none to be had, and -1 on error. */
Descriptor stack_ruleset(Stack *stack, bool for_command, GError **error);

/* Lets the frames that are still on their way arrive, for a second at most. */
void stack_await_quiet(Stack *stack);

/* A new object with "boot", "memory" and "imports", as docs/results.md has them. */
json_t *stack_usage(Stack *stack);

/* The commands of `--service`, but for a bus, that have not loaded OVOS's bus client: no code of the lock
 * speaks for them. */
ServiceSet stack_foreign_services(Stack *stack);

/* NULL while all is well. */
const Trouble *stack_trouble(Stack *stack);

/* After a lone case. True if a service left the bus under it: what made it leave may be stored in it. */
bool stack_end_provocation(Stack *stack);
