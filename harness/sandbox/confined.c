#include "sandbox/confined.h"

#include "sandbox/namespaces.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Not an argument, which every user of the machine could read. */
#define JOB_VARIABLE "OVOS_CONFORM_CONFINED"
#define CANNOT_START 127

static json_t *list_of(const char *const *texts)
{
    json_t *list = json_array();
    for (; *texts; texts++)
        json_array_append_new(list, json_text(*texts));
    return list;
}

static GStrv texts_in(const json_t *list)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    EACH_ITEM (text, list)
        g_strv_builder_add(texts, json_string_value(text));
    return g_strv_builder_end(texts);
}

/* `env` receives what the new spec borrows. */
static ProcessSpec wrap(const Confined *confined, const ProcessSpec *spec, GStrv *env)
{
    static const char *const argv[] = {PROCESS_SELF, CONFINE_COMMAND, NULL};
    const Grant *grant = &confined->grant;
    if (!confined->means.seccomp && !confined->means.landlock && !confined->offline)
        return *spec;
    json_auto_t *job = json_pack("[o, O, O, O?, i, b, i, o, o]", means_to_json(confined->means), grant->read,
                                 grant->write, grant->ports, confined->kind, confined->offline,
                                 confined->holder, list_of(spec->argv), list_of(spec->env));
    g_autofree char *line = json_compact(job);
    *env = g_environ_setenv(g_get_environ(), JOB_VARIABLE, line, true);
    ProcessSpec wrapped = *spec;
    wrapped.argv = argv;
    wrapped.env = (const char *const *)*env;
    return wrapped;
}

Process *confined_start(const Confined *confined, const ProcessSpec *spec, GError **error)
{
    g_auto(GStrv) env = NULL;
    ProcessSpec wrapped = wrap(confined, spec, &env);
    return process_start(&wrapped, error);
}

bool confined_run(const Confined *confined, const ProcessSpec *spec, double timeout, ProcessOutput *output,
                  GError **error)
{
    g_auto(GStrv) env = NULL;
    ProcessSpec wrapped = wrap(confined, spec, &env);
    return process_run(&wrapped, timeout, output, error);
}

static bool enter_namespaces(const Confined *confined, GError **error)
{
    Means means = confined->means;
    int flags = (means.view ? CLONE_NEWNS : 0) | (confined->offline && means.network ? CLONE_NEWNET : 0);
    int own = CLONE_NEWUSER | (means.view ? CLONE_NEWPID : 0);
    return !flags || namespaces_enter(confined->holder, flags | (confined->holder ? 0 : own), error);
}

ExitCode confine_main(G_GNUC_UNUSED char **argv)
{
    json_t *job = json_loads(g_getenv(JOB_VARIABLE) ?: "", 0, NULL), *means, *ports, *words, *variables;
    Confined confined = {0};
    int offline;
    if (json_unpack(job, "[o, o, o, o, i, b, i, o, o]", &means, &confined.grant.read, &confined.grant.write,
                    &ports, &confined.kind, &offline, &confined.holder, &words, &variables) != 0 ||
        !means_from_json(means, &confined.means))
        return EXIT_BAD_INPUT;
    confined.offline = offline;
    confined.grant.ports = json_is_array(ports) ? ports : NULL;
    GError *error = NULL;
    if (enter_namespaces(&confined, &error) &&
        grant_enter(confined.means, &confined.grant, confined.kind, &error)) {
        GStrv command = texts_in(words);
        execve(command[0], command, texts_in(variables));
        fail_trouble(&error, "cannot start %s: %s", command[0], g_strerror(errno));
    }
    error_report(error);
    _exit(CANNOT_START);
}

ExitCode holder_main(G_GNUC_UNUSED char **argv)
{
    GError *error = NULL;
    if (!namespaces_enter(0, CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS, &error))
        _exit((int)error_report(error));
    signal(SIGCHLD, SIG_IGN); /* orphans come here */
    if (write(STDOUT_FILENO, "\n", 1) != 1)
        _exit(EXIT_TROUBLE);
    close(STDOUT_FILENO);
    for (;;)
        pause();
}

Process *holder_start(GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail_trouble(error, "cannot make a pipe: %s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(Process) holder = process_start(
        &(ProcessSpec){
            .argv = (const char *[]){PROCESS_SELF, HOLD_COMMAND, NULL}, .out = ends[1], .err = STDERR_FILENO},
        error);
    close(ends[1]);
    /* The pipe ends when both of its processes are ready. */
    char said[2];
    bool ready = TEMP_FAILURE_RETRY(read(ends[0], said, sizeof said)) == 1 &&
                 TEMP_FAILURE_RETRY(read(ends[0], said, sizeof said)) == 0;
    close(ends[0]);
    if (holder && !ready)
        fail_trouble(error, "cannot make the run's namespaces");
    return ready ? g_steal_pointer(&holder) : NULL;
}
