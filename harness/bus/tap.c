/* The relay between a service and the bus, and the faults that it plants. The handshake, pings and closing
 * frames are the two peers' own: the tap only waits until a message is whole. */
#include "bus/private.h"

/* One connection of a service. */
typedef struct {
    Channel to_service, to_bus;
    _Atomic bool open, closed;
} Tap;

typedef struct {
    lws_sorted_usec_list_t timer;
    Channel *to_bus;
    MessageKind kind;
    size_t size;
    char payload[];
} Delayed;

static void pass_to_bus(Channel *to_bus, MessageKind kind, const char *payload, size_t size)
{
    senders_note(to_bus->wire->senders, to_bus->name, payload, size);
    channel_queue_message(to_bus, kind, payload, size, true);
}

static void release_delayed(lws_sorted_usec_list_t *timer)
{
    g_autofree Delayed *delayed = lws_container_of(timer, Delayed, timer);
    g_queue_remove(&delayed->to_bus->wire->delayed, delayed);
    pass_to_bus(delayed->to_bus, delayed->kind, delayed->payload, delayed->size);
    channel_flush(delayed->to_bus);
}

static void delay(Channel *to_bus, MessageKind kind, const GString *payload, double seconds)
{
    Delayed *delayed = g_malloc(sizeof(Delayed) + payload->len);
    *delayed = (Delayed){.to_bus = to_bus, .kind = kind, .size = payload->len};
    memcpy(delayed->payload, payload->str, payload->len);
    g_queue_push_tail(&to_bus->wire->delayed, delayed);
    lws_sul_schedule(to_bus->wire->context, 0, &delayed->timer, release_delayed,
                     (lws_usec_t)(seconds * LWS_US_PER_SEC));
}

static void relay_to_bus(Channel *from, const char *bytes, size_t span)
{
    Wire *wire = from->wire;
    GString *payload = wire->payload;
    MessageKind kind = message_read(bytes, span, payload);
    if (kind >= MESSAGE_CLOSE) {
        channel_queue(from->onward, bytes, span);
        return;
    }
    Tampering tampering = fault_apply(wire->fault, from->name, payload->str, payload->len);
    g_autofree char *replacement = tampering.replacement;
    if (tampering.delay > 0) {
        delay(from->onward, kind, payload, tampering.delay);
    } else if (replacement) {
        pass_to_bus(from->onward, kind, replacement, strlen(replacement));
    } else {
        for (int i = 0; i < tampering.copies; i++) {
            senders_note(wire->senders, from->name, payload->str, payload->len);
            channel_queue(from->onward, bytes, span);
        }
    }
}

static void relay_to_service(Channel *from, const char *bytes, size_t span)
{
    channel_queue(from->onward, bytes, span);
}

/* An offer of compression is left out, or the tap could not read what follows. */
static bool relay_request(Channel *from, const char *text, size_t size)
{
    for (const char *line = text, *next; line < text + size; line = next) {
        next = strchr(line, '\n') + 1;
        if (strcasestr(line, "Sec-WebSocket-Extensions:") != line)
            channel_queue(from->onward, line, (size_t)(next - line));
    }
    return true;
}

static bool relay_response(Channel *from, const char *text, size_t size)
{
    channel_queue(from->onward, text, size);
    ((Tap *)from->owner)->open = true;
    channel_note(from, "opened");
    return true;
}

/* A service waits in its handshake until the harness listens too, so that none of its frames goes unseen. */
static bool harness_listens(Channel *channel)
{
    return link_is_open(channel->wire->main);
}

static void on_closed(Channel *channel)
{
    Tap *tap = channel->owner;
    if (tap->closed)
        return;
    tap->closed = true;
    if (tap->open)
        channel_note(channel, "closed");
    channel_close(channel->onward);
}

void tap_accept(Wire *wire, struct lws *socket)
{
    static const ChannelEvents from_service = {
        .handshake = relay_request, .message = relay_to_bus, .closed = on_closed};
    static const ChannelEvents from_bus = {.may_dial = harness_listens,
                                           .handshake = relay_response,
                                           .message = relay_to_service,
                                           .closed = on_closed};
    const char *service = lws_get_vhost_name(lws_get_vhost(socket));
    Tap *tap = g_new0(Tap, 1);
    channel_init(&tap->to_service, wire, service, &from_service, tap);
    channel_init(&tap->to_bus, wire, service, &from_bus, tap);
    tap->to_service.onward = &tap->to_bus;
    tap->to_bus.onward = &tap->to_service;
    pthread_mutex_lock(&wire->lock);
    g_ptr_array_add(wire->taps, tap);
    pthread_mutex_unlock(&wire->lock);
    channel_accept(&tap->to_service, socket);
    channel_dial(&tap->to_bus, wire->bus_port);
}

void tap_free(void *data)
{
    Tap *tap = data;
    channel_clear(&tap->to_service);
    channel_clear(&tap->to_bus);
    g_free(tap);
}

void tap_attend(void *tap)
{
    channel_flush(&((Tap *)tap)->to_service);
}

/* One that is still in its handshake does not count. */
static Tap *newest_tap(Wire *wire, const char *service)
{
    Tap *newest = NULL;
    pthread_mutex_lock(&wire->lock);
    for (guint i = 0; i < wire->taps->len; i++) {
        Tap *tap = wire->taps->pdata[i];
        if (tap->open && g_str_equal(tap->to_service.name, service))
            newest = tap;
    }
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
    channel_queue_message(&tap->to_service, MESSAGE_TEXT, text, strlen(text), false);
    wire_call_attention(wire);
    return true;
}
