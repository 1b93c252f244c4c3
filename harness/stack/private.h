/* What the files of stack/ share. */
#pragma once

#include "base/lateness.h"
#include "base/process.h"
#include "bus/wire.h"
#include "ovos/logs.h"
#include "stack/preloader.h"
#include "stack/stack.h"

#include <pthread.h>

/* A service of one stack. */
typedef struct {
    Stack *stack;
    const Service *service;
    Process *process, *companion; /* NULL while it is not running */
    _Atomic pid_t pid;            /* 0 then */
    pthread_t reader;
    int output;
    FILE *log;
    TracebackReader tracebacks;
    double first_megabytes;
    /* Under the stack's lock: */
    bool stopping, connected;
    unsigned answered; /* the number of the latest probe */
    const char *probe; /* the topic that it answers, once known */
} Member;

struct Stack {
    StackSpec spec;
    Transcript *transcript;
    Wire *wire;
    Calls *calls;
    Member members[32];
    size_t member_count;
    json_t *env, *answers; /* merged from the set-ups */
    Link *spare;           /* for raw frames, which only lone cases send */
    Lateness *lateness;
    _Atomic double settled_at; /* up to when the lateness is known */
    json_t *boot;
    pthread_t watch, debug;
    int debugger_socket; /* 0 while that thread is not running */
    _Atomic bool booted, closing, troubled;
    /* Under the lock: */
    pthread_mutex_t lock;
    json_t *names;
    GArray *reserved_sockets;
    unsigned probes, shared_probe; /* the numbers of the latest, and of the latest to every service */
    bool probe_is_owed;
    Trouble trouble; /* which never changes once `troubled` is set */
    Member *away;    /* from the bus */
    double away_since;
    bool provoked, was_left;
};

#define EACH_SERVICE_OF(stack, member) \
    for (Member *member = (stack)->members; member < (stack)->members + (stack)->member_count; member++)

/* stack.c */
void stack_send(Stack *stack, const char *type, const json_t *data, const json_t *context);

/* trouble.c. Only a stack's first trouble counts. `member` and `detail` may be NULL. */
void trouble_declare(Stack *stack, TroubleKind kind, const Member *member, const char *detail);
void trouble_note_link(Stack *stack, Member *member);
void trouble_report_hang(Stack *stack, ServiceSet silent);
void trouble_report_lost_link(Stack *stack);
void *trouble_keep_watch(void *data);
double stack_lateness(Stack *stack, double from, double to);
void stack_provoke(Stack *stack);

/* usage.c */
void usage_note_boot(Stack *stack, double started);
json_t *
usage_imports(const Member *member); /* a new text, parted by spaces; NULL if they are not all known */

/* hosting.c, for judge/target.h */
const char *stack_without_puppets(Stack *stack, ServiceSet services);

/* debug.c */
#define DEBUGGER_SOCKET "debugger.sock"
bool debug_start(Stack *stack, GError **error);
void debug_stop(Stack *stack);
char *debug_with_own_paths(const Stack *stack, const char *text);

/* companion.c */
bool companion_start(Member *member, GError **error);

/* probes.c, for judge/target.h */
unsigned stack_probe(Stack *stack, ServiceSet services);
unsigned stack_share_probe(Stack *stack);
ServiceSet stack_silent(Stack *stack, ServiceSet services, unsigned probe);
void probes_note(Stack *stack, const Entry *entry);

/* home.c */
void home_define_names(Stack *stack);
bool home_furnish(Stack *stack, GError **error);

/* member.c */
bool member_start(Member *member, const json_t *environment, GError **error);
void member_stop(Member *member);
char *member_log_tail(const Member *member);
/* Takes in a line that the service has printed, or that a puppet in it has reported of an exception. */
void member_heed_line(Member *member, TracebackReader *tracebacks, const char *line);
