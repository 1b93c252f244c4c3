/* One websocket of a wire: dialling, writing, reading and closing. */
#include "bus/private.h"

#include "base/intern.h"

#include <netinet/tcp.h>

#define RETRY_MICROSECONDS 20000

typedef struct {
    size_t size;
    bool binary;
    unsigned char padded[]; /* LWS_PRE bytes for the library, then the frame */
} Outgoing;

Link *link_new(Wire *wire, LinkRole role, const char *name, int port, const char *route)
{
    Link *link = g_new(Link, 1);
    *link = (Link){.wire = wire,
                   .role = role,
                   .name = intern(name),
                   .port = port,
                   .route = intern(route),
                   .dialled = role == LINK_FROM_SERVICE,
                   .incoming = g_string_new(NULL)};
    return link;
}

Link *link_add(Link *link)
{
    pthread_mutex_lock(&link->wire->lock);
    g_ptr_array_add(link->wire->links, link);
    pthread_mutex_unlock(&link->wire->lock);
    return link;
}

void link_free(void *data)
{
    Link *link = data;
    g_queue_clear_full(&link->outgoing, g_free);
    g_string_free(link->incoming, true);
    g_free(link);
}

void link_enqueue(Link *link, const char *bytes, size_t size, bool binary)
{
    if (link->closed)
        return;
    Outgoing *frame = g_malloc(sizeof(Outgoing) + LWS_PRE + size);
    *frame = (Outgoing){size, binary};
    memcpy(frame->padded + LWS_PRE, bytes, size);
    pthread_mutex_lock(&link->wire->lock);
    g_queue_push_tail(&link->outgoing, frame);
    pthread_mutex_unlock(&link->wire->lock);
}

static void dial(lws_sorted_usec_list_t *retry);

static void dial_again(Link *link)
{
    if (!link->closing && !link->wire->stopping)
        lws_sul_schedule(link->wire->context, 0, &link->retry, dial, RETRY_MICROSECONDS);
}

/* A service's frames wait until the harness listens too, so that none of them goes unseen. */
static void dial(lws_sorted_usec_list_t *retry)
{
    Link *link = lws_container_of(retry, Link, retry);
    g_autofree char *host = g_strdup_printf(LOOPBACK ":%d", link->port);
    struct lws_client_connect_info info = {.context = link->wire->context,
                                           .vhost = link->wire->client_host,
                                           .address = LOOPBACK,
                                           .port = link->port,
                                           .path = link->route,
                                           .host = host,
                                           .local_protocol_name = PROTOCOL,
                                           .opaque_user_data = link};
    link->dialled = true;
    if ((link->role == LINK_TO_BUS && !link->wire->main->open) || !lws_client_connect_via_info(&info))
        dial_again(link);
}

/* Writes until the queue is empty, or the library holds bytes that the socket did not take. False if the link
 * is to be closed, which only its own callback can do. */
static bool write_queued(Link *link)
{
    Wire *wire = link->wire;
    while (!link->broken && !lws_partial_buffered(link->socket)) {
        bool closing = link->closing;
        pthread_mutex_lock(&wire->lock);
        g_autofree Outgoing *frame = g_queue_pop_head(&link->outgoing);
        pthread_mutex_unlock(&wire->lock);
        if (!frame)
            return !closing;
        unsigned char *bytes = frame->padded + LWS_PRE;
        if (link->role != LINK_FOREIGN && link->role != LINK_FROM_SERVICE)
            senders_note(wire->senders, link->role == LINK_TO_BUS ? link->name : HARNESS_SENDER,
                         (char *)bytes, frame->size);
        link->broken = lws_write(link->socket, bytes, frame->size,
                                 frame->binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) < 0;
    }
    lws_callback_on_writable(link->socket);
    return !link->broken;
}

void link_attend(Link *link)
{
    if (!link->dialled)
        dial(&link->retry);
    else if (link->open && !write_queued(link))
        lws_callback_on_writable(link->socket);
}

static void tell_listener(const Wire *wire, const Entry *entry)
{
    if (entry)
        wire->spec.listener(entry, wire->spec.data);
}

static void note_event_of(const Wire *wire, const char *name, const char *event)
{
    tell_listener(wire, transcript_note(wire->spec.transcript, ENTRY_LINK, name, event,
                                        json_pack("{s:s}", "link", name), NULL));
}

static void note_event(const Link *link, const char *event)
{
    note_event_of(link->wire, link->name, event);
}

static bool refuses(struct lws *tap)
{
    const Wire *wire = lws_context_user(lws_get_context(tap));
    bool refusing = wire->refusing;
    if (refusing)
        note_event_of(wire, intern(lws_get_vhost_name(lws_get_vhost(tap))), "refused");
    return refusing;
}

/* A tapped connection counts as open while both its halves are. */
static bool completes_connection(const Link *link)
{
    return !link->other_half || link->other_half->open;
}

static void on_opened(Link *link, struct lws *socket)
{
    lws_set_opaque_user_data(socket, link);
    link->socket = socket;
    link->broken = false;
    link->open = true;
    if (link->role == LINK_MAIN)
        link->wire->refusing = false;
    if (completes_connection(link))
        note_event(link, "opened");
    lws_callback_on_writable(socket);
}

static void on_closed(Link *link)
{
    link->open = false;
    link->closed = link->role != LINK_MAIN;
    g_string_truncate(link->incoming, 0);
    if (link->wire->stopping)
        return;
    if (completes_connection(link))
        note_event(link, "closed");
    if (link->role == LINK_MAIN)
        dial_again(link);
    if (link->other_half)
        link_close(link->other_half);
}

static void on_frame(Link *link, const GString *frame, bool binary)
{
    Wire *wire = link->wire;
    if (link->other_half) {
        tap_relay(link, frame, binary);
    } else if (link->role == LINK_FOREIGN) {
        transcript_append(wire->spec.transcript, ENTRY_SOCKET, link->name, frame->str, frame->len, NULL);
    } else if (link->role == LINK_MAIN) {
        const char *sender = senders_take(wire->senders, frame->str, frame->len);
        tell_listener(
            wire, transcript_append(wire->spec.transcript, ENTRY_BUS, sender, frame->str, frame->len, NULL));
    }
}

/* False if the link is to be closed. */
static bool on_bytes(Link *link, const char *bytes, size_t size)
{
    /* A peer that leaves Nagle's algorithm on stalls for 40 ms on a delayed ACK. The option wears off. */
    setsockopt(lws_get_socket_fd(link->socket), IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    if (g_string_append_len(link->incoming, bytes, (gssize)size)->len > WIRE_MAX_FRAME) {
        note_event(link, "oversize");
        return false;
    }
    if (lws_is_final_fragment(link->socket)) {
        on_frame(link, link->incoming, lws_frame_is_binary(link->socket));
        g_string_truncate(link->incoming, 0);
    }
    return true;
}

int link_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user, void *bytes,
               size_t size)
{
    if (reason == LWS_CALLBACK_FILTER_NETWORK_CONNECTION)
        return refuses(socket);
    Link *link = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (reason == LWS_CALLBACK_ESTABLISHED)
        link = tap_accept(lws_context_user(lws_get_context(socket)), socket);
    if (!link)
        return 0;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        on_opened(link, socket);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        dial_again(link);
        return 0;
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_bytes(link, bytes, size) ? 0 : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_queued(link) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLIENT_CLOSED:
        if (link->open && link->socket == socket)
            on_closed(link);
        return 0;
    default:
        return 0;
    }
}

void link_send(Link *link, const char *bytes, size_t size, bool binary)
{
    link_enqueue(link, bytes, size, binary);
    wire_call_attention(link->wire);
}

void link_close(Link *link)
{
    link->closing = true;
    wire_call_attention(link->wire);
}

bool link_is_closed(const Link *link)
{
    return link->closed;
}

const char *link_name(const Link *link)
{
    return link->name;
}
