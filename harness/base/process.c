#include "base/process.h"

#include "base/clock.h"
#include "base/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT_OUTPUT ((size_t)16 << 20)

struct Process {
    pid_t reaper, child; /* an adopted reaper is no child of ours, and is 0 */
    int lifeline;
    bool ended;
    int code;
};

static int milliseconds(double seconds)
{
    return seconds < 0 ? -1 : (int)ceil(MIN(seconds, 1e6) * 1000);
}

Process *process_start(const ProcessSpec *spec, GError **error)
{
    g_autofree char *program = g_find_program_in_path(spec->argv[0]);
    if (!program) {
        fail_trouble(error, "cannot start %s: no such program", spec->argv[0]);
        return NULL;
    }
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail_trouble(error, "cannot start %s: %s", program, g_strerror(errno));
        return NULL;
    }
    pid_t reaper = fork();
    if (reaper == 0)
        reaper_main(program, spec, ends[1]);
    ReaperGreeting greeting = {.failure = reaper < 0 ? errno : ECHILD};
    close(ends[1]);
    TEMP_FAILURE_RETRY(recv(ends[0], &greeting, sizeof greeting, 0));

    Process *process = g_new(Process, 1);
    *process = (Process){.reaper = reaper, .child = greeting.pid, .lifeline = ends[0]};
    if (greeting.failure) {
        fail_trouble(error, "cannot start %s: %s", program, g_strerror(greeting.failure));
        g_clear_pointer(&process, process_free);
    }
    return process;
}

Process *process_adopt(int lifeline, double timeout)
{
    ReaperGreeting greeting = {0};
    if (TEMP_FAILURE_RETRY(poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, milliseconds(timeout))) > 0)
        recv(lifeline, &greeting, sizeof greeting, 0);
    if (!greeting.pid) {
        close(lifeline);
        return NULL;
    }
    Process *process = g_new(Process, 1);
    *process = (Process){.child = greeting.pid, .lifeline = lifeline};
    return process;
}

pid_t process_pid(const Process *process)
{
    return process->child;
}

int process_fd(const Process *process)
{
    return process->lifeline;
}

bool process_wait(Process *process, double timeout, int *code)
{
    struct pollfd lifeline = {.fd = process->lifeline, .events = POLLIN};
    if (!process->ended && TEMP_FAILURE_RETRY(poll(&lifeline, 1, milliseconds(timeout))) > 0) {
        /* A reaper that was killed reports nothing, and takes its child with it. */
        process->code = 128 + SIGKILL;
        recv(process->lifeline, &process->code, sizeof process->code, 0);
        process->ended = true;
    }
    if (process->ended && code)
        *code = process->code;
    return process->ended;
}

void process_kill(const Process *process)
{
    shutdown(process->lifeline, SHUT_WR);
}

void process_free(Process *process)
{
    if (!process)
        return;
    process_kill(process);
    if (process->reaper > 0)
        TEMP_FAILURE_RETRY(waitpid(process->reaper, NULL, 0));
    else
        process_wait(process, -1, NULL);
    close(process->lifeline);
    g_free(process);
}

/* Reads both streams to their ends; false at the deadline. */
static bool drain(const int descriptors[2], GString *texts[2], double deadline)
{
    struct pollfd streams[] = {{.fd = descriptors[0], .events = POLLIN},
                               {.fd = descriptors[1], .events = POLLIN}};
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        double left = deadline - clock_now();
        if (left <= 0)
            return false;
        if (poll(streams, 2, milliseconds(left)) <= 0)
            continue;
        for (int i = 0; i < 2; i++) {
            if (!streams[i].revents)
                continue;
            char chunk[16384];
            ssize_t length = TEMP_FAILURE_RETRY(read(streams[i].fd, chunk, sizeof chunk));
            if (length <= 0)
                streams[i].fd = -1;
            else if (g_string_append_len(texts[i], chunk, length)->len > 2 * KEPT_OUTPUT)
                g_string_erase(texts[i], 0, (gssize)KEPT_OUTPUT);
        }
    }
    return true;
}

static char *kept_text(const GString *bytes)
{
    size_t length = MIN(bytes->len, KEPT_OUTPUT);
    return g_utf8_make_valid(bytes->str + bytes->len - length, (gssize)length);
}

bool process_run(const ProcessSpec *spec, double timeout, ProcessOutput *output, GError **error)
{
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    g_autoptr(Process) process = NULL;
    if (pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0) {
        fail_trouble(error, "cannot start %s: %s", spec->argv[0], g_strerror(errno));
    } else {
        ProcessSpec piped = *spec;
        piped.out = out[1];
        piped.err = err[1];
        process = process_start(&piped, error);
    }
    close(out[1]);
    close(err[1]);

    double deadline = timeout < 0 ? INFINITY : clock_now() + timeout;
    g_autoptr(GString) out_text = g_string_new(NULL);
    g_autoptr(GString) err_text = g_string_new(NULL);
    bool ended = process && drain((int[]){out[0], err[0]}, (GString *[]){out_text, err_text}, deadline) &&
                 process_wait(process, MAX(deadline - clock_now(), 0), &output->code);
    close(out[0]);
    close(err[0]);
    output->out = kept_text(out_text);
    output->err = kept_text(err_text);
    if (process && !ended)
        fail_trouble(error, "%s did not finish within %g s", spec->argv[0], timeout);
    return ended;
}

void process_output_clear(ProcessOutput *output)
{
    g_clear_pointer(&output->out, g_free);
    g_clear_pointer(&output->err, g_free);
}
