/* All that the judge knows of the stack that it judges. stack/ fills one in for real processes, and a test
 * for a written transcript. Everything is borrowed, and any thread may call the functions. */
#pragma once

#include "base/template.h"
#include "judge/registry.h"
#include "puppets/calls.h"

typedef struct Stack Stack;

typedef struct {
    Stack *stack;
    Transcript *transcript;
    Calls *calls;
    const char *home;
    bool debugging; /* no service is ever called hung, and a frame is awaited for longer */
    double time_scale;
    int most_turns; /* stimuli that may each hold one of its threads at once */
    TemplateLookup *look_up;
    const char *(*package_of)(const char *sender); /* NULL if that is no service */

    void (*send)(Stack *stack, const char *frame);
    /* A service that has answered a probe has read all that was sent before it, and all that it sent before
     * is in the transcript. The first gives a new probe's number; the second those that have yet to answer
     * it. */
    unsigned (*probe)(Stack *stack, ServiceSet services);
    ServiceSet (*silent)(Stack *stack, ServiceSet services, unsigned probe);
    /* A probe to every service. While one is unanswered, all who ask wait to share the next. */
    unsigned (*share_probe)(Stack *stack);

    double (*cpu_seconds)(Stack *stack);
    /* For how much of that time the machine kept the harness or a service from running. */
    double (*lateness)(Stack *stack, double from, double to);

    /* NULL while the stack can be trusted; else why not. The judge reports the two causes that it sees first.
     */
    const char *(*trouble)(Stack *stack);
    void (*report_hang)(Stack *stack, ServiceSet silent);
    void (*report_lost_link)(Stack *stack);

    /* The services whose puppets make a call; and the name of one of these that a command has replaced, and
     * that hosts none, or NULL. The second may be NULL itself, and then the other two are not used. */
    ServiceSet (*callers_of)(const char *call);
    const char *(*without_puppets)(Stack *stack, ServiceSet services);
    void (*given_sign_of_life)(Case *t, const char *service);
} Target;
