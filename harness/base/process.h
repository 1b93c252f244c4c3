/* Child processes that cannot outlive their starter. Each runs under a reaper of its own, which kills the
 * child and all its descendants when the child ends, when the Process is freed, or when the starter dies,
 * by `kill -9` too. Any thread may start one. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct Process Process;

typedef struct {
    const char *const *argv; /* argv[0] is a path, or is looked up in the starter's PATH */
    const char *const *env;  /* NULL: the starter's */
    const char *folder;      /* NULL: the starter's */
    int in, out, err;        /* descriptors that stay the caller's; 0 means /dev/null */
    int ruleset;             /* likewise; 0, or the Landlock ruleset that it enters */
} ProcessSpec;

Process *process_start(const ProcessSpec *spec, GError **error);

/* Takes over a child that another process has forked. That one has become its reaper (base/reaper.h), and
 * holds the other end of `lifeline`, which this takes. NULL if no reaper reports in time. */
Process *process_adopt(int lifeline, double timeout);

pid_t process_pid(const Process *process);

/* Borrowed. It becomes readable when the child and its descendants are gone. */
int process_fd(const Process *process);

/* True once it has ended; a negative timeout waits for ever. `code`, if given, receives the exit code, or
 * 128 plus the signal. */
bool process_wait(Process *process, double timeout, int *code);

/* Starts to kill it, which ends a process_wait in another thread. */
void process_kill(const Process *process);

/* Kills whatever is left, and returns when it is gone. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

typedef struct {
    int code;
    char *out, *err; /* valid UTF-8; the last 16 MB of each */
} ProcessOutput;

/* Runs to the end, capturing spec's `out` and `err`. A failure to start and a timeout are errors; an exit
 * code is not. Declare the output as `g_auto(ProcessOutput) output = {0}`. */
bool process_run(const ProcessSpec *spec, double timeout, ProcessOutput *output, GError **error);
void process_output_clear(ProcessOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessOutput, process_output_clear)

/* As argv[0], starts this very program again, even if its file has been replaced since. */
#define PROCESS_SELF "/proc/self/exe"
