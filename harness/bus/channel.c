#include "bus/private.h"

#include "base/intern.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#define END_OF_HANDSHAKE "\r\n\r\n"
#define LONGEST_FRAME_HEADER 14
#define RETRY_MICROSECONDS 20000

void channel_init(Channel *channel, Wire *wire, const char *name, const ChannelEvents *events, void *owner)
{
    *channel = (Channel){.wire = wire,
                         .name = intern(name),
                         .events = events,
                         .owner = owner,
                         .incoming = g_string_new(NULL),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .outgoing = g_string_new(NULL)};
}

void channel_clear(Channel *channel)
{
    g_string_free(channel->incoming, true);
    g_string_free(channel->outgoing, true);
}

void channel_queue(Channel *channel, const char *bytes, size_t size)
{
    pthread_mutex_lock(&channel->lock);
    g_string_append_len(channel->outgoing, bytes, (gssize)size);
    pthread_mutex_unlock(&channel->lock);
}

void channel_queue_message(Channel *channel, MessageKind kind, const char *payload, size_t size, bool masked)
{
    pthread_mutex_lock(&channel->lock);
    message_write(channel->outgoing, kind, payload, size, masked);
    pthread_mutex_unlock(&channel->lock);
}

/* Not by lws_write, after which the library reads nothing from a socket until it has taken everything. */
bool channel_try_flush(Channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    GString *outgoing = channel->outgoing;
    bool stuck = false;
    if (channel->socket && !channel->congested && outgoing->len) {
        ssize_t sent = send(channel->fd, outgoing->str, outgoing->len, MSG_NOSIGNAL);
        bool peer_is_gone = sent < 0 && errno != EAGAIN && errno != EINTR;
        g_string_erase(outgoing, 0, peer_is_gone ? -1 : MAX(sent, 0));
        stuck = channel->congested = outgoing->len > 0;
    }
    pthread_mutex_unlock(&channel->lock);
    return !stuck;
}

void channel_flush(Channel *channel)
{
    channel_try_flush(channel);
    pthread_mutex_lock(&channel->lock);
    if (channel->socket && !channel->wire->stopping && (channel->congested || channel->closing))
        lws_callback_on_writable(channel->socket);
    pthread_mutex_unlock(&channel->lock);
}

void channel_close(Channel *channel)
{
    channel->closing = true;
    channel_flush(channel);
}

static int on_writable(Channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    channel->congested = false;
    bool done = channel->closing && !channel->outgoing->len;
    pthread_mutex_unlock(&channel->lock);
    if (!done)
        channel_flush(channel);
    return done ? -1 : 0;
}

static void dial_now(lws_sorted_usec_list_t *retry);

void channel_dial_again(Channel *channel)
{
    if (!channel->closing && !channel->wire->stopping)
        lws_sul_schedule(channel->wire->context, 0, &channel->retry, dial_now, RETRY_MICROSECONDS);
}

static void dial_now(lws_sorted_usec_list_t *retry)
{
    Channel *channel = lws_container_of(retry, Channel, retry);
    if (channel->closing || (channel->events->may_dial && !channel->events->may_dial(channel))) {
        channel_dial_again(channel);
        return;
    }
    lws_client_connect_via_info(&(struct lws_client_connect_info){.context = channel->wire->context,
                                                                  .vhost = channel->wire->client_host,
                                                                  .address = LOOPBACK,
                                                                  .host = LOOPBACK,
                                                                  .port = channel->port,
                                                                  .method = "RAW",
                                                                  .local_protocol_name = PROTOCOL,
                                                                  .opaque_user_data = channel});
}

void channel_dial(Channel *channel, int port)
{
    channel->port = port;
    dial_now(&channel->retry);
}

void channel_note(Channel *channel, const char *event)
{
    transcript_note(channel->wire->transcript, ENTRY_LINK, channel->name, event,
                    json_pack("{s:s}", "link", channel->name), NULL);
}

void channel_accept(Channel *channel, struct lws *socket)
{
    lws_set_opaque_user_data(socket, channel);
    pthread_mutex_lock(&channel->lock);
    channel->socket = socket;
    channel->fd = lws_get_socket_fd(socket);
    pthread_mutex_unlock(&channel->lock);
    if (channel->events->connected)
        channel->events->connected(channel);
    lws_callback_on_writable(socket);
}

static int on_bytes(Channel *channel, const char *bytes, size_t size)
{
    /* The bus leaves Nagle's algorithm on, so a delayed ACK stalls it for 40 ms. The option wears off. */
    if (!channel->wire->quick_route)
        setsockopt(channel->fd, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    GString *incoming = g_string_append_len(channel->incoming, bytes, (gssize)size);
    const char *blank_line = channel->shook_hands ? NULL : strstr(incoming->str, END_OF_HANDSHAKE);
    size_t taken = blank_line ? (size_t)(blank_line - incoming->str) + strlen(END_OF_HANDSHAKE) : 0;
    if (taken && !(channel->shook_hands = channel->events->handshake(channel, incoming->str, taken)))
        return -1;
    for (size_t span;
         channel->shook_hands && (span = message_span(incoming->str + taken, incoming->len - taken));
         taken += span)
        channel->events->message(channel, incoming->str + taken, span);
    g_string_erase(incoming, 0, (gssize)taken);
    if (channel->onward)
        channel_flush(channel->onward);
    if (incoming->len <= WIRE_MAX_FRAME + LONGEST_FRAME_HEADER)
        return 0;
    channel_note(channel, "oversize");
    return -1;
}

/* It is left as new, to be dialled again. */
static void on_closed(Channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    channel->socket = NULL;
    channel->congested = false;
    g_string_truncate(channel->outgoing, 0);
    pthread_mutex_unlock(&channel->lock);
    channel->events->closed(channel);
    g_string_truncate(channel->incoming, 0);
    channel->shook_hands = false;
}

int channel_event(struct lws *socket, enum lws_callback_reasons reason, const char *bytes, size_t size)
{
    Channel *channel = lws_get_opaque_user_data(socket);
    switch (reason) {
    case LWS_CALLBACK_RAW_CONNECTED:
        channel_accept(channel, socket);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        channel_dial_again(channel);
        return 0;
    case LWS_CALLBACK_RAW_RX:
        return on_bytes(channel, bytes, size);
    case LWS_CALLBACK_RAW_WRITEABLE:
        return on_writable(channel);
    case LWS_CALLBACK_RAW_CLOSE:
        if (channel && channel->socket == socket)
            on_closed(channel);
        return 0;
    default:
        return 0;
    }
}
