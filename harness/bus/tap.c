/* The relay between a service and the bus, and the faults that it plants. The handshake, pings and closing
 * frames are the two peers' own: the tap only waits until a message is whole. */
#include "bus/private.h"

#include "base/intern.h"
#include "bus/framing.h"

#include <errno.h>
#include <sys/socket.h>

#define END_OF_HANDSHAKE "\r\n\r\n"
#define LONGEST_FRAME_HEADER 14

typedef struct {
    Tap *tap;
    struct lws *socket; /* NULL unless it is connected */
    GString *incoming, *outgoing;
    bool shook_hands, congested;
} End;

/* One connection of a service. All but `closed` is for the wire's thread alone. */
struct Tap {
    Wire *wire;
    const char *service;
    End to_service, to_bus;
    lws_sorted_usec_list_t retry;
    GString *payload;
    _Atomic bool closed;
};

/* A message that a fault holds back, or that a case sends past the bus. */
typedef struct {
    lws_sorted_usec_list_t timer;
    Tap *tap;
    MessageKind kind;
    size_t size;
    char payload[];
} Held;

static Held *held_new(Tap *tap, MessageKind kind, const char *payload, size_t size)
{
    Held *held = g_malloc(sizeof(Held) + size);
    *held = (Held){.tap = tap, .kind = kind, .size = size};
    memcpy(held->payload, payload, size);
    return held;
}

void tap_free(void *data)
{
    Tap *tap = data;
    GString *buffers[] = {tap->to_service.incoming, tap->to_service.outgoing, tap->to_bus.incoming,
                          tap->to_bus.outgoing, tap->payload};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        g_string_free(buffers[i], true);
    g_free(tap);
}

/* Not by lws_write, after which the library would not read from a socket until it had taken everything. */
static void flush(End *end)
{
    if (!end->socket || end->congested || !end->outgoing->len)
        return;
    ssize_t sent = send(lws_get_socket_fd(end->socket), end->outgoing->str, end->outgoing->len, MSG_NOSIGNAL);
    bool peer_is_gone = sent < 0 && errno != EAGAIN && errno != EINTR;
    g_string_erase(end->outgoing, 0, peer_is_gone ? -1 : MAX(sent, 0));
    end->congested = end->outgoing->len > 0;
    if (end->congested)
        lws_callback_on_writable(end->socket);
}

static void pass_to_bus(Tap *tap, MessageKind kind, const char *payload, size_t size)
{
    senders_note(tap->wire->senders, tap->service, payload, size);
    message_write(tap->to_bus.outgoing, kind, payload, size, true);
}

static void release_delayed(lws_sorted_usec_list_t *timer)
{
    g_autofree Held *held = lws_container_of(timer, Held, timer);
    g_queue_remove(&held->tap->wire->delayed, held);
    pass_to_bus(held->tap, held->kind, held->payload, held->size);
    flush(&held->tap->to_bus);
}

static void relay_to_bus(Tap *tap, const char *message, size_t span)
{
    Wire *wire = tap->wire;
    MessageKind kind = message_read(message, span, tap->payload);
    const char *payload = tap->payload->str;
    size_t size = tap->payload->len;
    Tampering tampering = fault_apply(kind < MESSAGE_CLOSE ? wire->fault : NULL, tap->service, payload, size);
    g_autofree char *replacement = tampering.replacement;
    if (tampering.delay > 0) {
        Held *held = held_new(tap, kind, payload, size);
        g_queue_push_tail(&wire->delayed, held);
        lws_sul_schedule(wire->context, 0, &held->timer, release_delayed,
                         (lws_usec_t)(tampering.delay * LWS_US_PER_SEC));
    } else if (replacement) {
        pass_to_bus(tap, kind, replacement, strlen(replacement));
    } else {
        for (int i = 0; i < tampering.copies; i++) {
            if (kind < MESSAGE_CLOSE)
                senders_note(wire->senders, tap->service, payload, size);
            g_string_append_len(tap->to_bus.outgoing, message, (gssize)span);
        }
    }
}

/* Gives how many bytes it took. An offer of compression is left out, or the tap could not read on. */
static size_t relay_handshake(End *from, End *to)
{
    const char *text = from->incoming->str, *blank_line = strstr(text, END_OF_HANDSHAKE);
    if (!blank_line)
        return 0;
    const char *end = blank_line + strlen(END_OF_HANDSHAKE);
    for (const char *line = text, *next; line < end; line = next) {
        next = strchr(line, '\n') + 1;
        if (strcasestr(line, "Sec-WebSocket-Extensions:") != line)
            g_string_append_len(to->outgoing, line, next - line);
    }
    from->shook_hands = true;
    if (from == &from->tap->to_bus)
        wire_note(from->tap->wire, from->tap->service, "opened");
    return (size_t)(end - text);
}

static int on_bytes(End *from, const char *bytes, size_t size)
{
    Tap *tap = from->tap;
    End *to = from == &tap->to_bus ? &tap->to_service : &tap->to_bus;
    GString *incoming = g_string_append_len(from->incoming, bytes, (gssize)size);
    size_t taken = from->shook_hands ? 0 : relay_handshake(from, to);
    for (size_t span;
         from->shook_hands && (span = message_span(incoming->str + taken, incoming->len - taken));
         taken += span) {
        if (to == &tap->to_bus)
            relay_to_bus(tap, incoming->str + taken, span);
        else
            g_string_append_len(to->outgoing, incoming->str + taken, (gssize)span);
    }
    g_string_erase(incoming, 0, (gssize)taken);
    flush(to);
    if (incoming->len <= WIRE_MAX_FRAME + LONGEST_FRAME_HEADER)
        return 0;
    wire_note(tap->wire, tap->service, "oversize");
    return -1;
}

static void dial_bus(lws_sorted_usec_list_t *retry);

static void dial_later(Tap *tap)
{
    if (!tap->closed && !tap->wire->stopping)
        lws_sul_schedule(tap->wire->context, 0, &tap->retry, dial_bus, RETRY_MICROSECONDS);
}

/* A service waits in its handshake until the harness listens too, so that none of its frames goes unseen. */
static void dial_bus(lws_sorted_usec_list_t *retry)
{
    Tap *tap = lws_container_of(retry, Tap, retry);
    Wire *wire = tap->wire;
    if (tap->closed || !wire->main->open) {
        dial_later(tap);
        return;
    }
    lws_client_connect_via_info(&(struct lws_client_connect_info){.context = wire->context,
                                                                  .vhost = wire->client_host,
                                                                  .address = LOOPBACK,
                                                                  .host = LOOPBACK,
                                                                  .port = wire->bus_port,
                                                                  .method = "RAW",
                                                                  .local_protocol_name = TAP_PROTOCOL,
                                                                  .opaque_user_data = &tap->to_bus});
}

static void accept_service(Wire *wire, struct lws *socket)
{
    Tap *tap = g_new(Tap, 1);
    *tap = (Tap){.wire = wire,
                 .service = intern(lws_get_vhost_name(lws_get_vhost(socket))),
                 .to_service = {tap, socket, g_string_new(NULL), g_string_new(NULL)},
                 .to_bus = {tap, NULL, g_string_new(NULL), g_string_new(NULL)},
                 .payload = g_string_new(NULL)};
    lws_set_opaque_user_data(socket, &tap->to_service);
    pthread_mutex_lock(&wire->lock);
    g_ptr_array_add(wire->taps, tap);
    pthread_mutex_unlock(&wire->lock);
    dial_bus(&tap->retry);
}

/* The other end follows, once it has passed on what it holds. */
static void on_closed(End *end)
{
    Tap *tap = end->tap;
    End *other = end == &tap->to_bus ? &tap->to_service : &tap->to_bus;
    end->socket = NULL;
    if (tap->closed)
        return;
    tap->closed = true;
    if (tap->to_bus.shook_hands)
        wire_note(tap->wire, tap->service, "closed");
    if (other->socket && !tap->wire->stopping)
        lws_callback_on_writable(other->socket);
}

int tap_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user, void *bytes,
              size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_RAW_ADOPT:
        if (!lws_get_opaque_user_data(socket))
            accept_service(lws_context_user(lws_get_context(socket)), socket);
        return 0;
    case LWS_CALLBACK_RAW_CONNECTED:
        ((End *)lws_get_opaque_user_data(socket))->socket = socket;
        lws_callback_on_writable(socket);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        dial_later(((End *)lws_get_opaque_user_data(socket))->tap);
        return 0;
    case LWS_CALLBACK_RAW_RX:
        wire_acknowledge(socket);
        return on_bytes(lws_get_opaque_user_data(socket), bytes, size);
    case LWS_CALLBACK_RAW_WRITEABLE: {
        End *end = lws_get_opaque_user_data(socket);
        end->congested = false;
        flush(end);
        return end->tap->closed && !end->outgoing->len ? -1 : 0;
    }
    case LWS_CALLBACK_RAW_CLOSE: {
        End *end = lws_get_opaque_user_data(socket);
        if (end && end->socket == socket)
            on_closed(end);
        return 0;
    }
    default:
        return 0;
    }
}

static Tap *newest_tap(Wire *wire, const char *service)
{
    Tap *newest = NULL;
    pthread_mutex_lock(&wire->lock);
    for (guint i = 0; i < wire->taps->len; i++)
        if (g_str_equal(((Tap *)wire->taps->pdata[i])->service, service))
            newest = wire->taps->pdata[i];
    pthread_mutex_unlock(&wire->lock);
    return newest;
}

TapState wire_tap_state(Wire *wire, const char *service)
{
    const Tap *tap = newest_tap(wire, service);
    return !tap ? TAP_UNUSED : tap->closed ? TAP_CLOSED : TAP_CONNECTED;
}

bool wire_send_past_bus(Wire *wire, const char *service, const char *text)
{
    Tap *tap = newest_tap(wire, service);
    if (!tap)
        return false;
    pthread_mutex_lock(&wire->lock);
    g_queue_push_tail(&wire->past_bus, held_new(tap, MESSAGE_TEXT, text, strlen(text)));
    pthread_mutex_unlock(&wire->lock);
    wire_call_attention(wire);
    return true;
}

void taps_attend(Wire *wire)
{
    for (;;) {
        pthread_mutex_lock(&wire->lock);
        g_autofree Held *held = g_queue_pop_head(&wire->past_bus);
        pthread_mutex_unlock(&wire->lock);
        if (!held)
            return;
        /* A service that is between connections loses the frame, as it would one from the bus. */
        if (held->tap->to_bus.shook_hands)
            message_write(held->tap->to_service.outgoing, held->kind, held->payload, held->size, false);
        flush(&held->tap->to_service);
    }
}
