/* A program that a service needs beside it, and that is not on the bus. */
#include "stack/private.h"

#include <fcntl.h>
#include <unistd.h>

#define START_MILLISECONDS 30000

bool companion_start(Member *member, GError **error)
{
    const char *const *argv = member->service->companion, *home = member->stack->spec.home;
    g_auto(Descriptor) ruleset = stack_ruleset(member->stack, false, error);
    if (ruleset < 0)
        return false;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_trouble(error, "cannot make a pipe for %s", argv[0]);
    member->companion = process_start(&(ProcessSpec){.argv = argv,
                                                     .env = (const char *const[]){NULL},
                                                     .folder = home,
                                                     .out = ends[1],
                                                     .ruleset = ruleset},
                                      error);
    close(ends[1]);
    char said[1024];
    bool ready = member->companion &&
                 g_poll(&(GPollFD){.fd = ends[0], .events = G_IO_IN}, 1, START_MILLISECONDS) > 0 &&
                 read(ends[0], said, sizeof said) > 0;
    close(ends[0]);
    return ready || (member->companion && fail_trouble(error, "%s did not start in %s", argv[0], home));
}
