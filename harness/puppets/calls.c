#include "puppets/calls.h"

#include "base/intern.h"
#include "bus/lenient.h"
#include "puppets/socket.h"

#include <pthread.h>

typedef struct {
    unsigned number;
    const Entry *entry;
    bool parked, taken, followed;
} OpenCall;

struct Calls {
    PuppetSocket *socket;
    Transcript *transcript;
    ValueListener *listener;
    void *data;
    pthread_mutex_t lock;
    GArray *open;
    GPtrArray *tokens;
};

#define EACH_OPEN(calls, call)                         \
    for (OpenCall *call = (void *)(calls)->open->data; \
         call && call < &g_array_index((calls)->open, OpenCall, (calls)->open->len); call++)

static void dismiss_if_unattended(Calls *calls, OpenCall *call)
{
    if (call->parked || call->taken)
        return;
    for (guint i = 0; call->entry && i < calls->tokens->len; i++)
        if (entry_mentions(call->entry, calls->tokens->pdata[i]))
            return;
    call->taken = true;
    puppet_socket_send(calls->socket, call->number, ORDER_DISMISS);
}

static void open_call(Calls *calls, unsigned number, const char *line, size_t length)
{
    json_auto_t *report = read_leniently(line, length, &(Reading){0});
    const char *name = json_text_at(report, "service");
    const Entry *entry =
        transcript_append(calls->transcript, ENTRY_CALL, intern(name ?: "puppet"), line, length, NULL);
    OpenCall call = {.number = number, .entry = entry, .parked = entry && entry->parked};
    dismiss_if_unattended(calls, &call);
    if (call.entry)
        g_array_append_val(calls->open, call);
}

static void on_line(unsigned number, const char *line, size_t length, void *data)
{
    Calls *calls = data;
    pthread_mutex_lock(&calls->lock);
    const Entry *value = NULL;
    guint index = 0;
    while (index < calls->open->len && g_array_index(calls->open, OpenCall, index).number != number)
        index++;
    if (index < calls->open->len) {
        OpenCall call = g_array_index(calls->open, OpenCall, index);
        if (line)
            value = transcript_append(calls->transcript, ENTRY_VALUE, call.entry->sender, line, length,
                                      call.entry);
        else if (g_array_remove_index(calls->open, index) && call.followed)
            transcript_note(calls->transcript, ENTRY_LINK, call.entry->sender, "ended",
                            json_pack("{s:s}", "call", call.entry->type), call.entry);
    } else if (line) {
        open_call(calls, number, line, length);
    }
    pthread_mutex_unlock(&calls->lock);
    if (value)
        calls->listener(value, calls->data);
}

Calls *calls_new(const char *socket_path, Transcript *transcript, ValueListener *listener, void *data,
                 GError **error)
{
    Calls *calls = g_new(Calls, 1);
    *calls = (Calls){.transcript = transcript,
                     .listener = listener,
                     .data = data,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .open = g_array_new(false, false, sizeof(OpenCall)),
                     .tokens = g_ptr_array_new()};
    pthread_mutex_lock(&calls->lock);
    calls->socket = puppet_socket_new(socket_path, on_line, calls, error);
    pthread_mutex_unlock(&calls->lock);
    if (!calls->socket)
        g_clear_pointer(&calls, calls_free);
    return calls;
}

void calls_free(Calls *calls)
{
    if (calls->socket)
        puppet_socket_free(calls->socket);
    g_array_unref(calls->open);
    g_ptr_array_unref(calls->tokens);
    g_free(calls);
}

void calls_attend(Calls *calls, const char *token)
{
    pthread_mutex_lock(&calls->lock);
    g_ptr_array_add(calls->tokens, (void *)token);
    pthread_mutex_unlock(&calls->lock);
}

void calls_leave(Calls *calls, const char *token)
{
    pthread_mutex_lock(&calls->lock);
    g_ptr_array_remove(calls->tokens, (void *)token);
    EACH_OPEN (calls, call)
        dismiss_if_unattended(calls, call);
    pthread_mutex_unlock(&calls->lock);
}

GPtrArray *calls_waiting(Calls *calls, const char *token, bool parked)
{
    GPtrArray *waiting = g_ptr_array_new();
    pthread_mutex_lock(&calls->lock);
    EACH_OPEN (calls, call)
        if (!call->taken && (call->parked ? parked : entry_mentions(call->entry, token)))
            g_ptr_array_add(waiting, (void *)call->entry);
    pthread_mutex_unlock(&calls->lock);
    return waiting;
}

bool calls_take(Calls *calls, const Entry *entry, bool followed)
{
    bool taken = false;
    pthread_mutex_lock(&calls->lock);
    EACH_OPEN (calls, call) {
        if (call->entry == entry && !call->taken) {
            taken = call->taken = true;
            call->followed = followed;
        }
    }
    pthread_mutex_unlock(&calls->lock);
    return taken;
}

void calls_order(Calls *calls, const Entry *entry, const char *order)
{
    pthread_mutex_lock(&calls->lock);
    EACH_OPEN (calls, call)
        if (call->entry == entry)
            puppet_socket_send(calls->socket, call->number, order);
    pthread_mutex_unlock(&calls->lock);
}
