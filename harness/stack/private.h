/* What the files of stack/ share. */
#pragma once

#include "base/process.h"
#include "stack/preloader.h"
#include "stack/stack.h"

#include <pthread.h>

/* A service of one stack. */
typedef struct {
    Stack *stack;
    const Service *service;
    Process *process; /* NULL while it is not running */
    clockid_t cpu_clock;
    pthread_t reader;
    int output;
    FILE *log;
    /* Under the stack's lock: */
    bool stopping;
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
    pthread_mutex_t lock;
    json_t *names;
    GArray *reserved_sockets;
    GSList *adopted; /* of Process */
    unsigned probes,
        shared_probe; /* the numbers of the latest, and of the latest that went to every service */
    bool probe_is_owed;
    _Atomic double cpu_seconds, cpu_read_at;
    char *trouble;
    const Service *casualty;
};

#define EACH_MEMBER(stack, member) \
    for (Member *member = (stack)->members; member < (stack)->members + (stack)->member_count; member++)

/* stack.c */
void stack_send(Stack *stack, const char *type, const json_t *data, const json_t *context);

/* probes.c */
void probes_note(Stack *stack, const Entry *entry);

/* home.c */
void home_define_names(Stack *stack);
bool home_furnish(Stack *stack, GError **error);

/* member.c */
bool member_start(Member *member, const json_t *environment, GError **error);
void member_stop(Member *member);
char *member_log_tail(const Member *member);
