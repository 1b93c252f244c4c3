#include "stack/preloader.h"

#include "base/descriptors.h"
#include "base/embedded.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define SCRIPT "conform_preloader.py"
#define REAPER "conform-reaper"
#define FORK_SECONDS 60.0

struct Preloader {
    Process *process;
    int socket;
};

Preloader *preloader_start(const char *python, const char *folder, const Confined *confined, GError **error)
{
    g_autofree char *script = g_build_filename(folder, SCRIPT, NULL);
    int ends[2];
    if (!file_write_text(script, embedded_text("harness/stack/assets/" SCRIPT), error))
        return NULL;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail_trouble(error, "cannot start the preloader: %s", g_strerror(errno));
        return NULL;
    }
    json_auto_t *variables = json_loads(PYTHON_START_VARIABLES, 0, NULL);
    g_auto(GStrv) env = g_environ_setenv(g_new0(char *, 1), "HOME", folder, true);
    const char *name;
    json_t *value;
    json_object_foreach (variables, name, value)
        env = g_environ_setenv(env, name, json_string_value(value), true);

    Preloader *preloader = g_new(Preloader, 1);
    preloader->socket = ends[0];
    preloader->process = confined_start(confined,
                                        &(ProcessSpec){.argv = (const char *[]){python, script, NULL},
                                                       .env = (const char *const *)env,
                                                       .folder = folder,
                                                       .in = ends[1]},
                                        error);
    close(ends[1]);
    if (!preloader->process)
        g_clear_pointer(&preloader, preloader_free);
    return preloader;
}

void preloader_free(Preloader *preloader)
{
    process_free(preloader->process);
    close(preloader->socket);
    g_free(preloader);
}

int preloader_socket(const Preloader *preloader)
{
    return preloader->socket;
}

bool preloader_gave_up(const Preloader *preloader)
{
    return send(preloader->socket, "", 0, MSG_NOSIGNAL | MSG_DONTWAIT) < 0;
}

bool preloader_can_set(const json_t *variables)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)variables, name, value)
        if (g_regex_match_simple("^(PYTHON|LD_|LC_|OPENBLAS_|LANG$|TZ$)", name, 0, 0))
            return false;
    return true;
}

static json_t *variables_of(const char *const *env)
{
    json_t *variables = json_object();
    for (; *env; env++) {
        const char *sign = strchr(*env, '=');
        if (sign)
            json_object_setn_new(variables, *env, (size_t)(sign - *env), json_text(sign + 1));
    }
    return variables;
}

static bool send_request(int socket, const ForkSpec *spec, const int *descriptors, size_t count)
{
    json_auto_t *request = json_pack("{s:s, s:s, s:b, s:o}", "module", spec->module, "folder", spec->folder,
                                     "ruleset", spec->ruleset, "env", variables_of(spec->env));
    g_autofree char *text = json_line(request);
    return descriptors_send(socket, text, descriptors, count);
}

static int open_reaper_program(void)
{
    const EmbeddedFile *program = embedded_file(REAPER);
    int file = memfd_create(REAPER, MFD_CLOEXEC);
    ssize_t size = program->end - program->text;
    if (write(file, program->text, (size_t)size) == size)
        return file;
    close(file);
    return -1;
}

Process *preloader_fork(int socket, const ForkSpec *spec)
{
    /* The user namespace comes first, since it gives the right to join the others. */
    static const char *const namespaces[] = {"/proc/self/ns/user", "/proc/self/ns/net", "/proc/self/ns/mnt"};
    int lifeline[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, lifeline) != 0)
        return NULL;
    int descriptors[4 + G_N_ELEMENTS(namespaces)] = {lifeline[1], spec->out, open_reaper_program()};
    size_t count = 3;
    if (spec->ruleset)
        descriptors[count++] = fcntl(spec->ruleset, F_DUPFD_CLOEXEC, 0);
    for (size_t i = 0; spec->isolated && i < G_N_ELEMENTS(namespaces); i++)
        descriptors[count++] = open(namespaces[i], O_RDONLY | O_CLOEXEC);
    bool sent = send_request(socket, spec, descriptors, count);
    for (size_t i = 2; i < count; i++)
        close(descriptors[i]);
    close(lifeline[1]);

    Process *process = process_adopt(lifeline[0], sent ? FORK_SECONDS : 0);
    if (!process)
        shutdown(socket, SHUT_WR); /* so that no other start waits for it */
    return process;
}
