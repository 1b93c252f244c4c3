#include "run/launcher.h"

#include "base/descriptors.h"
#include "base/reaper.h"
#include "run/worker.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define FORK_SECONDS 60.0

/* What comes with a job's path. The last is left out if there is no preloader. */
enum {
    LIFELINE,
    OUTPUT,
    PRELOADER,
    MOST_PASSED
};

struct Launcher {
    Process *process;
    int socket, preloader;
};

static ExitCode become_worker(char *job_path)
{
    char *command[] = {PROCESS_SELF, WORKER_COMMAND, job_path, NULL};
#ifdef __SANITIZE_THREAD__
    execv(PROCESS_SELF, command); /* TSan starts a thread in a fork, which then cannot enter a namespace */
#endif
    return worker_main(command + 1);
}

ExitCode launcher_main(G_GNUC_UNUSED char **argv)
{
    for (;;) {
        int passed[MOST_PASSED] = {0};
        char path[PATH_MAX];
        size_t count = descriptors_receive(STDIN_FILENO, path, sizeof path, passed, MOST_PASSED);
        if (!count)
            return EXIT_CLEAN;
        if (fork() == 0) {
            reaper_fork(&(ProcessSpec){.in = passed[PRELOADER], .out = passed[OUTPUT], .err = STDERR_FILENO},
                        passed[LIFELINE]);
            return become_worker(path);
        }
        while (count)
            close(passed[--count]);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
}

Launcher *launcher_start(int preloader, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail_trouble(error, "cannot start workers: %s", g_strerror(errno));
        return NULL;
    }
    const char *command[] = {PROCESS_SELF, LAUNCHER_COMMAND, NULL};
    Launcher *launcher = g_new(Launcher, 1);
    *launcher = (Launcher){.socket = ends[0], .preloader = preloader};
    launcher->process =
        process_start(&(ProcessSpec){.argv = command, .in = ends[1], .err = STDERR_FILENO}, error);
    close(ends[1]);
    if (!launcher->process)
        g_clear_pointer(&launcher, launcher_free);
    return launcher;
}

void launcher_free(Launcher *launcher)
{
    process_free(launcher->process);
    close(launcher->socket);
    g_free(launcher);
}

Process *launcher_fork(const Launcher *launcher, const char *job_path, int out, GError **error)
{
    int lifeline[2];
    Process *process = NULL;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, lifeline) == 0) {
        int passed[] = {[LIFELINE] = lifeline[1], [OUTPUT] = out, [PRELOADER] = launcher->preloader};
        descriptors_send(launcher->socket, job_path, passed, launcher->preloader ? MOST_PASSED : PRELOADER);
        close(lifeline[1]);
        process = process_adopt(lifeline[0], FORK_SECONDS);
    }
    if (!process)
        fail_trouble(error, "cannot start a worker");
    return process;
}
