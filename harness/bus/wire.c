#include "bus/private.h"

#include "base/intern.h"

#include <stdatomic.h>

#define READ_SIZE 65536

static const struct lws_protocols protocols[] = {
    {.name = PROTOCOL, .callback = link_event, .rx_buffer_size = READ_SIZE}, {0}};

/* Without DISABLE_IPV6 the library listens on every interface; without the empty proxy it obeys http_proxy.
 */
static struct lws_vhost *add_host(Wire *wire, const char *name, int port, GError **error)
{
    struct lws_context_creation_info info = {.vhost_name = intern(name),
                                             .port = port,
                                             .iface = LOOPBACK,
                                             .options = LWS_SERVER_OPTION_DISABLE_IPV6,
                                             .http_proxy_address = "",
                                             .protocols = protocols};
    struct lws_vhost *host = lws_create_vhost(wire->context, &info);
    if (!host)
        fail_trouble(error, "libwebsockets cannot set up the connection of %s", name);
    return host;
}

Wire *wire_new(const WireSpec *spec, GError **error)
{
    Wire *wire = g_new(Wire, 1);
    *wire = (Wire){.spec = *spec,
                   .senders = senders_new(),
                   .wants_attention = true,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .links = g_ptr_array_new_with_free_func(link_free)};
    wire->main = link_add(link_new(wire, LINK_MAIN, HARNESS_SENDER, spec->bus_port, spec->bus_route));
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
static Link *link_at(Wire *wire, guint index)
{
    pthread_mutex_lock(&wire->lock);
    Link *link = index < wire->links->len ? wire->links->pdata[index] : NULL;
    pthread_mutex_unlock(&wire->lock);
    return link;
}

static void *serve(void *data)
{
    Wire *wire = data;
    pthread_setname_np(pthread_self(), "wire");
    do {
        Link *link;
        if (atomic_exchange(&wire->wants_attention, false))
            for (guint i = 0; (link = link_at(wire, i)); i++)
                link_attend(link);
    } while (!wire->stopping && lws_service(wire->context, 0) >= 0);
    return NULL;
}

bool wire_start(Wire *wire, GError **error)
{
    int failure = pthread_create(&wire->thread, NULL, serve, wire);
    wire->started = !failure;
    return !failure || fail_trouble(error, "cannot start a thread for the bus: %s", g_strerror(failure));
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

void wire_refuse_services(Wire *wire)
{
    wire->refusing = true;
}

static Link *dial(Link *link)
{
    wire_call_attention(link_add(link)->wire);
    return link;
}

Link *wire_connect_spare(Wire *wire, const char *name)
{
    return dial(link_new(wire, LINK_SPARE, name, wire->spec.bus_port, wire->spec.bus_route));
}

Link *wire_connect(Wire *wire, const char *name, int port, const char *route)
{
    return dial(link_new(wire, LINK_FOREIGN, name, port, route));
}

Link *wire_tapped(Wire *wire, const char *service)
{
    Link *newest = NULL, *link;
    for (guint i = 0; (link = link_at(wire, i)); i++)
        if (link->role == LINK_TO_BUS && link->open && link->other_half->open &&
            g_str_equal(link->name, service))
            newest = link->other_half;
    return newest;
}
