/* One of the harness's own websockets. */
#include "bus/private.h"

#include "base/intern.h"

#define UPGRADE_REQUEST                                                                         \
    "GET %s HTTP/1.1\r\nHost: " LOOPBACK ":%d\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" \
    "Sec-WebSocket-Key: %s\r\nSec-WebSocket-Version: 13\r\n\r\n"
#define UPGRADE_GRANTED "HTTP/1.1 101"

struct Link {
    Channel channel;
    LinkRole role;
    const char *route;
    int port;
    bool dialled;
    /* Under the wire's lock: */
    GString *early; /* messages that wait until it is open */
    bool open, closing, closed;
};

static bool is_set(Link *link, const bool *flag)
{
    pthread_mutex_lock(&link->channel.wire->lock);
    bool value = *flag;
    pthread_mutex_unlock(&link->channel.wire->lock);
    return value;
}

static void ask_for_upgrade(Channel *channel)
{
    const Link *link = channel->owner;
    guint32 nonce[] = {g_random_int(), g_random_int(), g_random_int(), g_random_int()};
    g_autofree char *key = g_base64_encode((guchar *)nonce, sizeof nonce);
    g_autofree char *request = g_strdup_printf(UPGRADE_REQUEST, link->route, link->port, key);
    channel_queue(channel, request, strlen(request));
}

static bool on_handshake(Channel *channel, const char *text, G_GNUC_UNUSED size_t size)
{
    Link *link = channel->owner;
    if (!g_str_has_prefix(text, UPGRADE_GRANTED))
        return false;
    pthread_mutex_lock(&channel->wire->lock);
    link->open = true;
    channel_queue(channel, link->early->str, link->early->len);
    g_string_truncate(link->early, 0);
    pthread_mutex_unlock(&channel->wire->lock);
    channel_note(channel, "opened");
    link_attend(link);
    return true;
}

static void on_message(Channel *channel, const char *bytes, size_t span)
{
    const Link *link = channel->owner;
    Wire *wire = channel->wire;
    MessageKind kind = message_read(bytes, span, wire->payload);
    const char *payload = wire->payload->str;
    size_t size = wire->payload->len;
    if (kind == MESSAGE_PING || kind == MESSAGE_CLOSE) {
        channel_queue_message(channel, kind == MESSAGE_PING ? MESSAGE_PONG : kind, payload, size, true);
        (kind == MESSAGE_PING ? channel_flush : channel_close)(channel);
    } else if (kind < MESSAGE_CLOSE && link->role == LINK_FOREIGN) {
        transcript_append(wire->transcript, ENTRY_SOCKET, channel->name, payload, size, NULL);
    } else if (kind < MESSAGE_CLOSE && link->role == LINK_MAIN) {
        const char *sender = senders_take(wire->senders, payload, size);
        const Entry *entry = transcript_append(wire->transcript, ENTRY_BUS, sender, payload, size, NULL);
        if (entry)
            wire->listener(entry, wire->listener_data);
    }
}

static void on_closed(Channel *channel)
{
    Link *link = channel->owner;
    pthread_mutex_lock(&channel->wire->lock);
    bool was_open = link->open;
    link->open = false;
    link->closed = link->closing || (was_open && link->role != LINK_MAIN);
    pthread_mutex_unlock(&channel->wire->lock);
    channel->wire->losses += was_open && link->role == LINK_MAIN;
    if (was_open)
        channel_note(channel, "closed");
    channel->closing = link->closed;
    channel_dial_again(channel);
}

Link *link_new(Wire *wire, LinkRole role, const char *name, int port, const char *route)
{
    static const ChannelEvents events = {
        .connected = ask_for_upgrade, .handshake = on_handshake, .message = on_message, .closed = on_closed};
    Link *link = g_new(Link, 1);
    *link = (Link){.role = role, .port = port, .route = intern(route), .early = g_string_new(NULL)};
    channel_init(&link->channel, wire, name, &events, link);
    pthread_mutex_lock(&wire->lock);
    g_ptr_array_add(wire->links, link);
    pthread_mutex_unlock(&wire->lock);
    return link;
}

void link_free(void *data)
{
    Link *link = data;
    channel_clear(&link->channel);
    g_string_free(link->early, true);
    g_free(link);
}

void link_attend(void *data)
{
    Link *link = data;
    if (!link->dialled)
        channel_dial(&link->channel, link->port);
    link->dialled = true;
    (is_set(link, &link->closing) ? channel_close : channel_flush)(&link->channel);
}

/* The caller's thread writes, since to wake the wire's for it would cost as much again. */
void link_send(Link *link, const char *bytes, size_t size, bool binary)
{
    Wire *wire = link->channel.wire;
    MessageKind kind = binary ? MESSAGE_BINARY : MESSAGE_TEXT;
    if (link->role != LINK_FOREIGN)
        senders_note(wire->senders, HARNESS_SENDER, bytes, size);
    pthread_mutex_lock(&wire->lock);
    if (link->open)
        channel_queue_message(&link->channel, kind, bytes, size, true);
    else if (!link->closed)
        message_write(link->early, kind, bytes, size, true);
    pthread_mutex_unlock(&wire->lock);
    if (!channel_try_flush(&link->channel))
        wire_call_attention(wire);
}

void link_close(Link *link)
{
    pthread_mutex_lock(&link->channel.wire->lock);
    link->closing = true;
    pthread_mutex_unlock(&link->channel.wire->lock);
    wire_call_attention(link->channel.wire);
}

bool link_is_open(Link *link)
{
    return is_set(link, &link->open);
}

bool link_is_closed(Link *link)
{
    return is_set(link, &link->closed);
}

const char *link_name(const Link *link)
{
    return link->channel.name;
}
