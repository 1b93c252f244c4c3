#include "bus/private.h"

#include "base/intern.h"

#include <stdatomic.h>

#define READ_SIZE 65536

static int on_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user,
                    void *bytes, size_t size)
{
    /* The library says this of a dialled socket too, which has its channel already. */
    if (reason == LWS_CALLBACK_RAW_ADOPT && !lws_get_opaque_user_data(socket))
        tap_accept(lws_context_user(lws_get_context(socket)), socket);
    return socket ? channel_event(socket, reason, bytes, size) : 0;
}

static const struct lws_protocols protocols[] = {{.name = PROTOCOL, .callback = on_event}, {0}};

/* Without DISABLE_IPV6 the library listens on every interface; without the empty proxy it obeys http_proxy.
 */
static struct lws_vhost *add_host(Wire *wire, const char *name, int port, GError **error)
{
    struct lws_context_creation_info info = {.vhost_name = intern(name),
                                             .port = port,
                                             .iface = LOOPBACK,
                                             .options = LWS_SERVER_OPTION_DISABLE_IPV6 |
                                                        LWS_SERVER_OPTION_ADOPT_APPLY_LISTEN_ACCEPT_CONFIG,
                                             .listen_accept_role = "raw-skt",
                                             .listen_accept_protocol = PROTOCOL,
                                             .http_proxy_address = "",
                                             .protocols = protocols};
    struct lws_vhost *host = lws_create_vhost(wire->context, &info);
    if (!host)
        fail_trouble(error, "libwebsockets cannot set up the connection of %s", name);
    return host;
}

Wire *wire_new(Transcript *transcript, int bus_port, bool quick_route, WireListener *listener, void *data,
               GError **error)
{
    Wire *wire = g_new(Wire, 1);
    *wire = (Wire){.transcript = transcript,
                   .senders = senders_new(),
                   .listener = listener,
                   .listener_data = data,
                   .bus_port = bus_port,
                   .quick_route = quick_route,
                   .wants_attention = true,
                   .payload = g_string_new(NULL),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .taps = g_ptr_array_new_with_free_func(tap_free),
                   .links = g_ptr_array_new_with_free_func(link_free)};
    wire->main = link_new(wire, LINK_MAIN, HARNESS_SENDER, bus_port, BUS_ROUTE);
    lws_set_log_level(0, NULL);
    wire->context = lws_create_context(&(struct lws_context_creation_info){
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_DISABLE_IPV6,
        .fd_limit_per_thread = 512,
        .pt_serv_buf_size = READ_SIZE,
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

/* The array only grows, so an index stays good while the lock is let go. */
static void attend_to_each(Wire *wire, const GPtrArray *array, void (*attend)(void *item))
{
    for (guint i = 0;; i++) {
        pthread_mutex_lock(&wire->lock);
        void *item = i < array->len ? array->pdata[i] : NULL;
        pthread_mutex_unlock(&wire->lock);
        if (!item)
            return;
        attend(item);
    }
}

static void *serve(void *data)
{
    Wire *wire = data;
    pthread_setname_np(pthread_self(), "wire");
    do {
        if (atomic_exchange(&wire->wants_attention, false)) {
            attend_to_each(wire, wire->links, link_attend);
            attend_to_each(wire, wire->taps, tap_attend);
        }
    } while (!wire->stopping && lws_service(wire->context, 0) >= 0);
    return NULL;
}

void wire_start(Wire *wire, const Fault *fault)
{
    wire->fault = fault;
    wire->started = pthread_create(&wire->thread, NULL, serve, wire) == 0;
}

void wire_free(Wire *wire)
{
    wire->stopping = true;
    if (wire->started) {
        lws_cancel_service(wire->context);
        pthread_join(wire->thread, NULL);
    }
    if (wire->context)
        lws_context_destroy(wire->context);
    g_queue_clear_full(&wire->delayed, g_free);
    g_string_free(wire->payload, true);
    g_ptr_array_unref(wire->taps);
    g_ptr_array_unref(wire->links);
    senders_free(wire->senders);
    g_free(wire);
}

void wire_call_attention(Wire *wire)
{
    if (!atomic_exchange(&wire->wants_attention, true))
        lws_cancel_service(wire->context);
}

Link *wire_main(Wire *wire)
{
    return wire->main;
}

Link *wire_connect_spare(Wire *wire, const char *name)
{
    Link *link = link_new(wire, LINK_SPARE, name, wire->bus_port, BUS_ROUTE);
    wire_call_attention(wire);
    return link;
}

Link *wire_connect(Wire *wire, const char *name, int port, const char *route)
{
    Link *link = link_new(wire, LINK_FOREIGN, name, port, route);
    wire_call_attention(wire);
    return link;
}

unsigned wire_losses(Wire *wire)
{
    return wire->losses;
}
