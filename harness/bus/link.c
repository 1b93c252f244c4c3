/* One of the harness's own websockets: dialling, writing, reading and closing. */
#include "bus/private.h"

#include "base/intern.h"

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
                   .incoming = g_string_new(NULL)};
    pthread_mutex_lock(&wire->lock);
    g_ptr_array_add(wire->links, link);
    pthread_mutex_unlock(&wire->lock);
    return link;
}

void link_send(Link *link, const char *bytes, size_t size, bool binary)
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
    wire_call_attention(link->wire);
}

static void link_mark(Link *link, bool *flag)
{
    pthread_mutex_lock(&link->wire->lock);
    *flag = true;
    pthread_mutex_unlock(&link->wire->lock);
}

static bool wire_is_marked(Wire *wire, const bool *flag)
{
    pthread_mutex_lock(&wire->lock);
    bool value = *flag;
    pthread_mutex_unlock(&wire->lock);
    return value;
}

static void link_dial(lws_sorted_usec_list_t *retry)
{
    Link *link = lws_container_of(retry, Link, retry);
    char host[32];
    g_snprintf(host, sizeof host, LOOPBACK ":%d", link->port);
    link->dialled = true;
    lws_client_connect_via_info(&(struct lws_client_connect_info){.context = link->wire->context,
                                                                  .vhost = link->wire->client_host,
                                                                  .address = LOOPBACK,
                                                                  .port = link->port,
                                                                  .path = link->route,
                                                                  .host = host,
                                                                  .local_protocol_name = LINK_PROTOCOL,
                                                                  .opaque_user_data = link});
}

/* Writes until the queue is empty or the library holds bytes that the socket did not take. A round of the
 * event loop for each frame would double their cost. Below 0: the link is to be closed. */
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
        if (link->role != LINK_FOREIGN)
            senders_note(wire->senders, HARNESS_SENDER, (char *)bytes, frame->size);
        link->broken = lws_write(link->socket, bytes, frame->size,
                                 frame->binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) < 0;
    }
    lws_callback_on_writable(link->socket);
    return link->broken ? -1 : 0;
}

/* Only a link's own callback can close it. */
static void link_flush(Link *link)
{
    if (link->open && write_queued(link) < 0)
        lws_callback_on_writable(link->socket);
}

/* Links are only ever added, so the index stays good while the lock is let go. */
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

static void link_opened(Link *link, struct lws *socket)
{
    link->socket = socket;
    link->open = true;
    link->broken = false;
    wire_note(link->wire, link->name, "opened");
    lws_callback_on_writable(socket);
}

static void dial_again(Link *link)
{
    if (!wire_is_marked(link->wire, &link->closing) && !link->wire->stopping)
        lws_sul_schedule(link->wire->context, 0, &link->retry, link_dial, RETRY_MICROSECONDS);
}

static void on_closed(Link *link)
{
    if (!link->open)
        return;
    link->open = false;
    wire_note(link->wire, link->name, "closed");
    if (link->role == LINK_MAIN) {
        link->wire->losses++;
        g_string_truncate(link->incoming, 0);
        dial_again(link);
        return;
    }
    link_mark(link, &link->closed);
}

static void on_frame(Link *link, const GString *frame)
{
    Wire *wire = link->wire;
    if (link->role == LINK_FOREIGN) {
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
    wire_acknowledge(link->socket);
    g_string_append_len(link->incoming, bytes, (gssize)size);
    if (link->incoming->len > WIRE_MAX_FRAME) {
        wire_note(link->wire, link->name, "oversize");
        return -1;
    }
    if (lws_is_final_fragment(link->socket)) {
        on_frame(link, link->incoming);
        g_string_truncate(link->incoming, 0);
    }
    return 0;
}

int link_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user, void *bytes,
               size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        link_opened(lws_get_opaque_user_data(socket), socket);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        dial_again(lws_get_opaque_user_data(socket));
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_bytes(lws_get_opaque_user_data(socket), bytes, size);
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_queued(lws_get_opaque_user_data(socket));
    case LWS_CALLBACK_CLIENT_CLOSED:
        if (lws_get_opaque_user_data(socket))
            on_closed(lws_get_opaque_user_data(socket));
        return 0;
    default:
        return 0;
    }
}

void link_close(Link *link)
{
    link_mark(link, &link->closing);
    wire_call_attention(link->wire);
}

bool link_is_closed(Link *link)
{
    return wire_is_marked(link->wire, &link->closed);
}

const char *link_name(const Link *link)
{
    return link->name;
}
