#include "bus/wire.h"

#include "base/intern.h"
#include "bus/senders.h"

#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <pthread.h>

#define BUS_ROUTE "/core"
#define RETRY_MICROSECONDS 20000

typedef enum {
    LINK_MAIN,
    LINK_SPARE,
    LINK_FOREIGN,
    LINK_FROM_SERVICE, /* the two halves of a tapped connection */
    LINK_TO_BUS,
} LinkRole;

typedef struct {
    size_t size;
    bool binary;
    unsigned char padded[]; /* LWS_PRE bytes for the library, then the frame */
} Outgoing;

struct Link {
    Wire *wire;
    LinkRole role;
    const char *name, *route;
    int port;
    Link *other_half;
    /* The wire's thread alone: */
    struct lws *socket;
    lws_sorted_usec_list_t retry;
    bool dialled, open, broken;
    GString *incoming;
    /* Under the wire's lock: */
    GQueue outgoing;
    bool closing, closed;
};

typedef struct {
    lws_sorted_usec_list_t timer;
    Link *link;
    GString *frame;
} Delayed;

struct Wire {
    Transcript *transcript;
    Senders *senders;
    WireListener *listener;
    void *listener_data;
    int bus_port;
    const Fault *fault;
    GQueue delayed; /* of Delayed, on the wire's thread */
    struct lws_context *context;
    struct lws_vhost *client_host;
    Link *main;
    _Atomic unsigned losses;
    pthread_t thread;
    bool started;
    pthread_mutex_t lock;
    GPtrArray *links;
    bool stopping;
};

static void link_free(void *data)
{
    Link *link = data;
    g_queue_clear_full(&link->outgoing, g_free);
    g_string_free(link->incoming, true);
    g_free(link);
}

static Link *add_link(Wire *wire, LinkRole role, const char *name, int port, const char *route)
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

static void enqueue(Link *link, const char *bytes, size_t size, bool binary)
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

static void mark(Link *link, bool *flag)
{
    pthread_mutex_lock(&link->wire->lock);
    *flag = true;
    pthread_mutex_unlock(&link->wire->lock);
}

static bool is_marked(Wire *wire, const bool *flag)
{
    pthread_mutex_lock(&wire->lock);
    bool value = *flag;
    pthread_mutex_unlock(&wire->lock);
    return value;
}

static void dial(lws_sorted_usec_list_t *retry)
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
static void flush(Link *link)
{
    if (link->open && write_queued(link) < 0)
        lws_callback_on_writable(link->socket);
}

/* Does what other threads have asked for. Links are only ever added, so the
 * index stays good while the lock is let go. */
static void attend_links(Wire *wire)
{
    for (guint i = 0;; i++) {
        pthread_mutex_lock(&wire->lock);
        Link *link = i < wire->links->len && !wire->stopping ? wire->links->pdata[i] : NULL;
        bool has_work = link && (link->outgoing.length || link->closing);
        pthread_mutex_unlock(&wire->lock);
        if (!link)
            return;
        if (!link->dialled)
            dial(&link->retry);
        else if (has_work)
            flush(link);
    }
}

static void note_link(Link *link, const char *event)
{
    if (link->role != LINK_FROM_SERVICE)
        transcript_note(link->wire->transcript, ENTRY_LINK, link->name, event,
                        json_pack("{s:s}", "link", link->name), NULL);
}

static void on_opened(Link *link, struct lws *socket)
{
    link->socket = socket;
    link->open = true;
    link->broken = false;
    note_link(link, "opened");
    lws_callback_on_writable(socket);
}

static void on_service_connected(Wire *wire, struct lws *socket)
{
    const char *service = lws_get_vhost_name(lws_get_vhost(socket));
    Link *link = add_link(wire, LINK_FROM_SERVICE, service, 0, NULL);
    link->other_half = add_link(wire, LINK_TO_BUS, service, wire->bus_port, BUS_ROUTE);
    link->other_half->other_half = link;
    lws_set_opaque_user_data(socket, link);
    on_opened(link, socket);
    dial(&link->other_half->retry);
}

static void dial_again(Link *link)
{
    if (!is_marked(link->wire, &link->closing) && !is_marked(link->wire, &link->wire->stopping))
        lws_sul_schedule(link->wire->context, 0, &link->retry, dial, RETRY_MICROSECONDS);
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
    mark(link, &link->closed);
    Link *other = link->other_half;
    if (other)
        mark(other, &other->closing);
    if (other && other->open && !is_marked(link->wire, &link->wire->stopping))
        lws_callback_on_writable(other->socket);
}

static void relay(Link *to, const char *bytes, size_t size, bool binary)
{
    enqueue(to, bytes, size, binary);
    flush(to);
}

static void delayed_free(void *data)
{
    g_string_free(((Delayed *)data)->frame, true);
    g_free(data);
}

static void relay_delayed(lws_sorted_usec_list_t *timer)
{
    Delayed *delayed = lws_container_of(timer, Delayed, timer);
    relay(delayed->link, delayed->frame->str, delayed->frame->len, false);
    g_queue_remove(&delayed->link->wire->delayed, delayed);
    delayed_free(delayed);
}

static void relay_to_bus(Link *to, const GString *frame, bool binary)
{
    Wire *wire = to->wire;
    Tampering tampering = fault_apply(wire->fault, to->name, frame->str, frame->len);
    g_autofree char *replacement = tampering.replacement;
    if (tampering.delay > 0) {
        Delayed *delayed = g_new(Delayed, 1);
        *delayed = (Delayed){.link = to, .frame = g_string_new_len(frame->str, (gssize)frame->len)};
        g_queue_push_tail(&wire->delayed, delayed);
        lws_sul_schedule(wire->context, 0, &delayed->timer, relay_delayed,
                         (lws_usec_t)(tampering.delay * LWS_US_PER_SEC));
        return;
    }
    for (int i = 0; i < tampering.copies; i++)
        relay(to, replacement ?: frame->str, replacement ? strlen(replacement) : frame->len, binary);
}

static void on_frame(Link *link, const GString *frame, bool binary)
{
    Wire *wire = link->wire;
    if (link->role == LINK_FROM_SERVICE) {
        relay_to_bus(link->other_half, frame, binary);
    } else if (link->role == LINK_TO_BUS) {
        relay(link->other_half, frame->str, frame->len, binary);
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

static int on_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user,
                    void *bytes, size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        on_service_connected(lws_context_user(lws_get_context(socket)), socket);
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        on_opened(lws_get_opaque_user_data(socket), socket);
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

static const struct lws_protocols protocols[] = {
    {.name = "bus", .callback = on_event, .rx_buffer_size = 65536}, {0}};

/* Without DISABLE_IPV6 the library listens on every interface; without the empty proxy it obeys http_proxy.
 */
static struct lws_vhost *add_host(Wire *wire, const char *name, int port, GError **error)
{
    struct lws_vhost *host = lws_create_vhost(
        wire->context, &(struct lws_context_creation_info){.vhost_name = intern(name),
                                                           .port = port,
                                                           .iface = "127.0.0.1",
                                                           .options = LWS_SERVER_OPTION_DISABLE_IPV6,
                                                           .http_proxy_address = "",
                                                           .protocols = protocols});
    if (!host)
        fail_trouble(error, "libwebsockets cannot set up the connection of %s", name);
    return host;
}

Wire *wire_new(Transcript *transcript, int bus_port, WireListener *listener, void *data, GError **error)
{
    Wire *wire = g_new(Wire, 1);
    *wire = (Wire){.transcript = transcript,
                   .senders = senders_new(),
                   .listener = listener,
                   .listener_data = data,
                   .bus_port = bus_port,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .links = g_ptr_array_new_with_free_func(link_free)};
    wire->main = add_link(wire, LINK_MAIN, HARNESS_SENDER, bus_port, BUS_ROUTE);
    lws_set_log_level(0, NULL);
    wire->context = lws_create_context(&(struct lws_context_creation_info){
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_DISABLE_IPV6,
        .fd_limit_per_thread = 512,
        .gid = -1,
        .uid = -1,
        .user = wire});
    if (!wire->context)
        fail_trouble(error, "libwebsockets cannot start");
    else
        wire->client_host = add_host(wire, HARNESS_SENDER, CONTEXT_PORT_NO_LISTEN, error);
    if (!wire->client_host)
        g_clear_pointer(&wire, wire_free);
    return wire;
}

int wire_add_tap(Wire *wire, const char *service, GError **error)
{
    struct lws_vhost *host = add_host(wire, service, 0, error);
    return host ? lws_get_vhost_listen_port(host) : 0;
}

static void *serve(void *data)
{
    Wire *wire = data;
    pthread_setname_np(pthread_self(), "wire");
    do
        attend_links(wire);
    while (!is_marked(wire, &wire->stopping) && lws_service(wire->context, 0) >= 0);
    return NULL;
}

void wire_start(Wire *wire, const Fault *fault)
{
    wire->fault = fault;
    wire->started = pthread_create(&wire->thread, NULL, serve, wire) == 0;
}

void wire_free(Wire *wire)
{
    mark(wire->main, &wire->stopping);
    if (wire->started) {
        lws_cancel_service(wire->context);
        pthread_join(wire->thread, NULL);
    }
    if (wire->context)
        lws_context_destroy(wire->context);
    g_queue_clear_full(&wire->delayed, delayed_free);
    g_ptr_array_unref(wire->links);
    senders_free(wire->senders);
    g_free(wire);
}

Link *wire_main(Wire *wire)
{
    return wire->main;
}

Link *wire_connect_spare(Wire *wire, const char *name)
{
    Link *link = add_link(wire, LINK_SPARE, name, wire->bus_port, BUS_ROUTE);
    lws_cancel_service(wire->context);
    return link;
}

Link *wire_connect(Wire *wire, const char *name, int port, const char *route)
{
    Link *link = add_link(wire, LINK_FOREIGN, name, port, route);
    lws_cancel_service(wire->context);
    return link;
}

Link *wire_tapped(Wire *wire, const char *service)
{
    Link *newest = NULL;
    pthread_mutex_lock(&wire->lock);
    for (guint i = 0; i < wire->links->len; i++) {
        Link *link = wire->links->pdata[i];
        if (link->role == LINK_FROM_SERVICE && g_str_equal(link->name, service))
            newest = link;
    }
    pthread_mutex_unlock(&wire->lock);
    return newest;
}

void link_send(Link *link, const char *bytes, size_t size, bool binary)
{
    enqueue(link, bytes, size, binary);
    lws_cancel_service(link->wire->context);
}

void link_close(Link *link)
{
    mark(link, &link->closing);
    lws_cancel_service(link->wire->context);
}

unsigned wire_losses(Wire *wire)
{
    return wire->losses;
}

bool link_is_closed(Link *link)
{
    return is_marked(link->wire, &link->closed);
}

const char *link_name(const Link *link)
{
    return link->name;
}
