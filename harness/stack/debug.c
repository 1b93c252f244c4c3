/* `run --debug`: a stack's frames and output on the terminal as they come, and the terminal lent to a
 * debugger. A service never gets the terminal itself, from which it could read what the user types later. */
#include "stack/private.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define TICK_MILLISECONDS 20
#define LONGEST_SHOWN 2000

char *debug_with_own_paths(const Stack *stack, const char *text)
{
    GString *shown = g_string_new(text);
    EACH_MEMBER (installed, own, stack->spec.debug)
        g_string_replace(shown, installed, json_string_value(own), 0);
    return g_string_free(shown, false);
}

/* Text from a service must not steer the terminal. */
static void show(const char *text)
{
    g_autofree char *plain = g_utf8_make_valid(text, -1);
    for (char *at = plain; *at; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)) && *at != '\n' && *at != '\t')
            memset(at, '?', (size_t)(g_utf8_next_char(at) - at));
    fputs(plain, stderr);
}

static void show_entries(Stack *stack, size_t *seq)
{
    for (const Entry *entry; (entry = transcript_at(stack->transcript, *seq)); ++*seq) {
        json_auto_t *note = entry->kind == ENTRY_LOG ? entry_parse(entry) : NULL;
        g_autofree char *line =
            g_strdup_printf("%-9s %-5s %.*s\n", entry->sender, entry_kind_name(entry->kind), LONGEST_SHOWN,
                            json_text_at(note, "data.line") ?: entry->raw);
        if (!entry->probe && (note || entry->kind == ENTRY_BUS || entry->kind == ENTRY_CALL))
            show(line);
    }
}

/* Until the debugger lets its service go on. At the end of the input it is told to. */
static void lend_terminal(Stack *stack, int debugger, size_t *seq)
{
    clock_hold(true);
    /* A line for each prompt, so that what was typed ahead is not lost with this connection. */
    for (bool open = true, prompted = false; open && !stack->closing;) {
        struct pollfd ends[] = {{debugger, POLLIN, 0}, {prompted ? STDIN_FILENO : -1, POLLIN, 0}};
        char text[4096] = "";
        poll(ends, G_N_ELEMENTS(ends), TICK_MILLISECONDS);
        show_entries(stack, seq);
        if (ends[0].revents) {
            open = read(debugger, text, sizeof text - 1) > 0;
            g_autofree char *said = debug_with_own_paths(stack, text);
            show(said);
            prompted = g_str_has_suffix(text, " ");
        } else if (ends[1].revents) {
            const char *typed = read(STDIN_FILENO, text, 1) == 1 ? text : "continue\n";
            send(debugger, typed, strlen(typed), MSG_NOSIGNAL);
            prompted = !strchr(typed, '\n');
        }
    }
    clock_hold(false);
    close(debugger);
}

static void *follow(void *data)
{
    Stack *stack = data;
    size_t seq = 0;
    while (!stack->closing) {
        bool called = poll(&(struct pollfd){stack->debugger_socket, POLLIN, 0}, 1, TICK_MILLISECONDS) > 0;
        int debugger = called ? accept4(stack->debugger_socket, NULL, NULL, SOCK_CLOEXEC) : -1;
        show_entries(stack, &seq);
        if (debugger >= 0)
            lend_terminal(stack, debugger, &seq);
    }
    show_entries(stack, &seq);
    return NULL;
}

bool debug_start(Stack *stack, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/" DEBUGGER_SOCKET, stack->spec.home);
    int listener = stack->debugger_socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 8) == 0 &&
        (errno = pthread_create(&stack->debug, NULL, follow, stack)) == 0)
        return true;
    fail_trouble(error, "cannot listen for a debugger: %s", g_strerror(errno));
    close(listener);
    stack->debugger_socket = 0;
    return false;
}

void debug_stop(Stack *stack)
{
    if (!stack->debugger_socket)
        return;
    pthread_join(stack->debug, NULL);
    close(stack->debugger_socket);
}
