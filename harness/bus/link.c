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

void link_free(void *data)
{
    Link *link = data;
    g_queue_clear_full(&link->outgoing, g_free);
    g_string_free(link->incoming, true);
    g_free(link);
}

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
    pthread_mutex_lock(&wire->lock);
    g_ptr_array_add(wire->links, link);
    pthread_mutex_unlock(&wire->lock);
    return link;
}

void link_enqueue(Link *link, const char *bytes, size_t size, bool binary)
{
    Outgoing *frame = g_malloc(sizeof(Outgoing) + LWS_PRE + size);
    *frame = (Outgoing){size, binary};
    memcpy(frame->padded + LWS_PRE, bytes, size);
    pthread_mutex_lock(&link->wire->lock);
    if (link->closed)
        g_free(frame);
    else
        g_queue_push_tail(&link->outgoing, frame);
    pthread_mutex_unlock(&link->wire->lock);
}

void link_mark(Link *link, bool *flag)
{
    pthread_mutex_lock(&link->wire->lock);
    *flag = true;
    pthread_mutex_unlock(&link->wire->lock);
}

bool wire_is_marked(Wire *wire, const bool *flag)
{
    pthread_mutex_lock(&wire->lock);
    bool value = *flag;
    pthread_mutex_unlock(&wire->lock);
    return value;
}

void link_dial(lws_sorted_usec_list_t *retry)
{
    Link *link = lws_container_of(retry, Link, retry);
    char host[32];
    g_snprintf(host, sizeof host, "127.0.0.1:%d", link->port);
    link->dialled = true;
    lws_client_connect_via_info(&(struct lws_client_connect_info){.context = link->wire->context,
                                                                  .vhost = link->wire->client_host,
                                                                  .address = "127.0.0.1",
                                                                  .port = link->port,
                                                                  .path = link->route,
                                                                  .host = host,
                                                                  .local_protocol_name = "bus",
                                                                  .opaque_user_data = link});
}

/* Writes until the queue is empty or the library holds bytes that the socket did not take. A round of the
 * event loop for each frame would double the cost of a tap. Below 0: the link is to be closed. */
static int write_queued(Link *link)
{
    Wire *wire = link->wire;
    while (!link->broken && !lws_partial_buffered(link->socket)) {
        pthread_mutex_lock(&wire->lock);
        g_autofree Outgoing *frame = g_queue_pop_head(&link->outgoing);
        bool closing = link->closing;
        pthread_mutex_unlock(&wire->lock);
        if (!frame)
            return closing ? -1 : 0;
        unsigned char *bytes = frame->padded + LWS_PRE;
        if (link->role != LINK_FOREIGN && link->role != LINK_FROM_SERVICE)
            senders_note(wire->senders, link->role == LINK_TO_BUS ? link->name : HARNESS_SENDER,
                         (char *)bytes, frame->size);
        link->broken = lws_write(link->socket, bytes, frame->size,
                                 frame->binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) < 0;
    }
    lws_callback_on_writable(link->socket);
    return link->broken ? -1 : 0;
}

/* Only a link's own callback can close it. */
void link_flush(Link *link)
{
    if (link->open && write_queued(link) < 0)
        lws_callback_on_writable(link->socket);
}

/* Does what other threads have asked for. Links are only ever added, so the
 * index stays good while the lock is let go. */
void links_attend(Wire *wire)
{
    for (guint i = 0;; i++) {
        pthread_mutex_lock(&wire->lock);
        Link *link = i < wire->links->len && !wire->stopping ? wire->links->pdata[i] : NULL;
        bool has_work = link && (link->outgoing.length || link->closing);
        pthread_mutex_unlock(&wire->lock);
        if (!link)
            return;
        if (!link->dialled)
            link_dial(&link->retry);
        else if (has_work)
            link_flush(link);
    }
}

static void note_link(Link *link, const char *event)
{
    if (link->role != LINK_FROM_SERVICE)
        transcript_note(link->wire->transcript, ENTRY_LINK, link->name, event,
                        json_pack("{s:s}", "link", link->name), NULL);
}

void link_opened(Link *link, struct lws *socket)
{
    link->socket = socket;
    link->open = true;
    link->broken = false;
    note_link(link, "opened");
    lws_callback_on_writable(socket);
}

static void dial_again(Link *link)
{
    if (!wire_is_marked(link->wire, &link->closing) && !wire_is_marked(link->wire, &link->wire->stopping))
        lws_sul_schedule(link->wire->context, 0, &link->retry, link_dial, RETRY_MICROSECONDS);
}

static void on_closed(Link *link)
{
    if (!link->open)
        return;
    link->open = false;
    note_link(link, "closed");
    if (link->role == LINK_MAIN) {
        link->wire->losses++;
        g_string_truncate(link->incoming, 0);
        dial_again(link);
        return;
    }
    link_mark(link, &link->closed);
    Link *other = link->other_half;
    if (other)
        link_mark(other, &other->closing);
    if (other && other->open && !wire_is_marked(link->wire, &link->wire->stopping))
        lws_callback_on_writable(other->socket);
}

static void on_frame(Link *link, const GString *frame, bool binary)
{
    Wire *wire = link->wire;
    if (link->role == LINK_FROM_SERVICE) {
        tap_relay_to_bus(link->other_half, frame, binary);
    } else if (link->role == LINK_TO_BUS) {
        tap_relay(link->other_half, frame->str, frame->len, binary);
    } else if (link->role == LINK_FOREIGN) {
        transcript_append(wire->transcript, ENTRY_SOCKET, link->name, frame->str, frame->len, NULL);
    } else if (link->role == LINK_MAIN) {
        const char *sender = senders_take(wire->senders, frame->str, frame->len);
        const Entry *entry =
            transcript_append(wire->transcript, ENTRY_BUS, sender, frame->str, frame->len, NULL);
        if (entry)
            wire->listener(entry, wire->listener_data);
    }
}

static int on_bytes(Link *link, const char *bytes, size_t size)
{
    /* The bus leaves Nagle's algorithm on, so a delayed ACK stalls it for 40 ms. The option wears off. */
    setsockopt(lws_get_socket_fd(link->socket), IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    g_string_append_len(link->incoming, bytes, (gssize)size);
    if (link->incoming->len > WIRE_MAX_FRAME) {
        note_link(link, "oversize");
        return -1;
    }
    if (lws_is_final_fragment(link->socket)) {
        on_frame(link, link->incoming, lws_frame_is_binary(link->socket));
        g_string_truncate(link->incoming, 0);
    }
    return 0;
}

int link_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user, void *bytes,
               size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        tap_accept(lws_context_user(lws_get_context(socket)), socket);
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        link_opened(lws_get_opaque_user_data(socket), socket);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        dial_again(lws_get_opaque_user_data(socket));
        return 0;
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_bytes(lws_get_opaque_user_data(socket), bytes, size);
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_queued(lws_get_opaque_user_data(socket));
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLIENT_CLOSED:
        if (lws_get_opaque_user_data(socket))
            on_closed(lws_get_opaque_user_data(socket));
        return 0;
    default:
        return 0;
    }
}

void link_send(Link *link, const char *bytes, size_t size, bool binary)
{
    link_enqueue(link, bytes, size, binary);
    lws_cancel_service(link->wire->context);
}

void link_close(Link *link)
{
    link_mark(link, &link->closing);
    lws_cancel_service(link->wire->context);
}

bool link_is_closed(Link *link)
{
    return wire_is_marked(link->wire, &link->closed);
}

const char *link_name(const Link *link)
{
    return link->name;
}
