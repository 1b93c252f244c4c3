#include "base/reaper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIFELINE = 3,
    RULESET = 4,
};

/* Leaves the child's three streams, the lifeline and the ruleset open, and nothing else: a lifeline of
 * another reaper that stayed open here would never close. */
static void keep_only_descriptors(const ProcessSpec *spec, int lifeline)
{
    int null = open("/dev/null", O_RDWR);
    int wanted[] = {spec->in ?: null, spec->out ?: null, spec->err ?: null, lifeline, spec->ruleset ?: null};
    for (int i = 0; i <= RULESET; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, RULESET + 1);
    for (int i = 0; i <= RULESET; i++)
        dup2(wanted[i], i);
    closefrom(RULESET + 1);
    fcntl(LIFELINE, F_SETFD, FD_CLOEXEC);
    fcntl(RULESET, F_SETFD, FD_CLOEXEC);
}

G_GNUC_NORETURN static void become_program(const char *program, const ProcessSpec *spec, int failure_pipe)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < SIGSYS; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if ((!spec->folder || chdir(spec->folder) == 0) &&
        (!spec->ruleset || syscall(SYS_landlock_restrict_self, RULESET, 0) == 0))
        execve(program, (char *const *)spec->argv, spec->env ? (char *const *)spec->env : environ);
    int failure = errno;
    _exit(write(failure_pipe, &failure, sizeof failure) < 0 ? 126 : 127);
}

static ReaperGreeting start_child(const char *program, const ProcessSpec *spec)
{
    ReaperGreeting greeting = {0};
    int failure_pipe[2];
    if (pipe2(failure_pipe, O_CLOEXEC) != 0 || (greeting.pid = fork()) < 0)
        return (ReaperGreeting){.failure = errno};
    if (greeting.pid == 0)
        become_program(program, spec, failure_pipe[1]);
    close(failure_pipe[1]);
    if (read(failure_pipe[0], &greeting.failure, sizeof greeting.failure) < 0)
        greeting.failure = errno;
    return greeting;
}

static pid_t parent_of(int proc, const char *pid)
{
    char text[512];
    int folder = openat(proc, pid, O_RDONLY | O_DIRECTORY);
    int file = openat(folder, "stat", O_RDONLY);
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    close(folder);
    text[MAX(length, 0)] = '\0';
    const char *after_name = strrchr(text, ')');
    return after_name ? (pid_t)strtol(after_name + strlen(") S "), NULL, 10) : 0;
}

static void kill_children(void)
{
    _Alignas(struct dirent64) char entries[8192];
    int proc = open("/proc", O_RDONLY | O_DIRECTORY);
    ssize_t length;
    while ((length = getdents64(proc, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
            if (pid > 0 && parent_of(proc, entry->d_name) == getpid())
                kill(pid, SIGKILL);
            at += entry->d_reclen;
        }
    }
    close(proc);
}

/* Returns when the child has ended or the lifeline has closed. The child is left unreaped, so that its id
 * still names its process group. */
static void watch(pid_t child, const sigset_t *signals)
{
    struct pollfd watched[] = {{.fd = LIFELINE, .events = POLLIN},
                               {.fd = signalfd(-1, signals, SFD_NONBLOCK), .events = POLLIN}};
    while (!watched[0].revents) {
        struct signalfd_siginfo ignored;
        while (read(watched[1].fd, &ignored, sizeof ignored) > 0)
            continue;
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == child)
            return;
        if (ended.si_pid)
            waitpid(ended.si_pid, NULL, 0);
        else
            poll(watched, G_N_ELEMENTS(watched), -1);
    }
}

static sigset_t block_signals(void)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_NAME, "conform-reaper");
    return signals;
}

G_GNUC_NORETURN static void reap(ReaperGreeting greeting, const sigset_t *signals)
{
    for (int stream = 0; stream < LIFELINE; stream++)
        close(stream);
    send(LIFELINE, &greeting, sizeof greeting, MSG_NOSIGNAL);
    if (greeting.pid <= 0)
        _exit(1);

    watch(greeting.pid, signals);
    kill(-greeting.pid, SIGKILL);
    kill(greeting.pid, SIGKILL);
    int status = 0;
    waitpid(greeting.pid, &status, 0);
    /* Orphans come to this process, one generation at a time. */
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        kill_children();
        poll(NULL, 0, 1);
    }
    int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    send(LIFELINE, &code, sizeof code, MSG_NOSIGNAL);
    _exit(0);
}

void reaper_main(const char *program, const ProcessSpec *spec, int lifeline)
{
    sigset_t signals = block_signals();
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    keep_only_descriptors(spec, lifeline);
    reap(start_child(program, spec), &signals);
}

int reaper_take_over(pid_t child, int lifeline)
{
    sigset_t signals = block_signals();
    /* It kills no process but a child of its own. */
    if (child <= 0 || waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return EXIT_BAD_INPUT;
    dup2(lifeline, LIFELINE);
    closefrom(LIFELINE + 1);
    reap((ReaperGreeting){.pid = child}, &signals);
}
