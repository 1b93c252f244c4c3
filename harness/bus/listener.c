#include "bus/listener.h"

#include "base/clock.h"
#include "bus/wire.h"

#include <libwebsockets.h>

#define TICK_MICROSECONDS 200000

typedef struct {
    const ListenerSpec *spec;
    struct lws_client_connect_info address;
    lws_sorted_usec_list_t tick;
    GString *incoming;
    bool dialling, open, told, closing;
} Listener;

static void on_lost(Listener *listener, const char *why)
{
    if (!listener->closing && (listener->open || !listener->told))
        listener->spec->on_change(false, why, listener->spec->data);
    listener->told = true;
    listener->dialling = listener->open = false;
    g_string_truncate(listener->incoming, 0);
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, G_GNUC_UNUSED void *user,
                    void *bytes, size_t size)
{
    Listener *listener = socket ? lws_context_user(lws_get_context(socket)) : NULL;
    if (!listener)
        return 0;
    if (reason == LWS_CALLBACK_CLIENT_ESTABLISHED) {
        listener->open = true;
        listener->spec->on_change(true, NULL, listener->spec->data);
    } else if (reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR || reason == LWS_CALLBACK_CLIENT_CLOSED) {
        on_lost(listener, reason == LWS_CALLBACK_CLIENT_CLOSED ? NULL : bytes);
    } else if (reason == LWS_CALLBACK_CLIENT_RECEIVE) {
        if (g_string_append_len(listener->incoming, bytes, (gssize)size)->len > WIRE_MAX_FRAME)
            return -1;
        if (lws_is_final_fragment(socket)) {
            listener->spec->on_frame(listener->incoming->str, listener->incoming->len, listener->spec->data);
            g_string_truncate(listener->incoming, 0);
        }
    }
    return 0;
}

static void tick(lws_sorted_usec_list_t *timer)
{
    Listener *listener = lws_container_of(timer, Listener, tick);
    if (listener->open)
        listener->spec->on_tick(listener->spec->data);
    if (!listener->dialling) {
        listener->dialling = true;
        if (!lws_client_connect_via_info(&listener->address))
            on_lost(listener, NULL);
    }
    lws_sul_schedule(listener->address.context, 0, timer, tick, TICK_MICROSECONDS);
    lws_cancel_service(listener->address.context); /* so that the loop looks at its end */
}

bool listen_to_bus(const ListenerSpec *spec, GError **error)
{
    g_autoptr(GUri) url = g_uri_parse(spec->url, G_URI_FLAGS_ENCODED, NULL);
    if (!url || !*(g_uri_get_host(url) ?: "") || g_uri_get_userinfo(url))
        return fail_input(error,
                          "a bus's address is ws://HOST:PORT/ROUTE or wss://HOST:PORT/ROUTE, with no login");
    bool secure = g_str_equal(g_uri_get_scheme(url), "wss");
    int port = g_uri_get_port(url) > 0 ? g_uri_get_port(url) : secure ? 443 : 80;
    g_autofree char *route =
        g_strjoin("?", *g_uri_get_path(url) ? g_uri_get_path(url) : "/", g_uri_get_query(url), NULL);
    g_autofree char *host =
        g_strdup_printf(strchr(g_uri_get_host(url), ':') ? "[%s]:%d" : "%s:%d", g_uri_get_host(url), port);
    g_autoptr(GString) incoming = g_string_new(NULL);
    Listener listener = {spec,
                         {.address = g_uri_get_host(url),
                          .port = port,
                          .path = route,
                          .host = host,
                          .ssl_connection = secure ? LCCSCF_USE_SSL : 0,
                          .local_protocol_name = "bus",
                          .alpn = "http/1.1"},
                         .incoming = incoming};
    static const struct lws_protocols protocols[] = {
        {.name = "bus", .callback = on_event, .rx_buffer_size = 65536}, {0}};
    lws_set_log_level(0, NULL);
    listener.address.context = lws_create_context(
        &(struct lws_context_creation_info){.port = CONTEXT_PORT_NO_LISTEN,
                                            .protocols = protocols,
                                            .options = secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
                                            .client_ssl_ca_filepath = spec->authority,
                                            .http_proxy_address = "",
                                            .fd_limit_per_thread = 16,
                                            .gid = -1,
                                            .uid = -1,
                                            .user = &listener});
    if (!listener.address.context)
        return fail_trouble(error, "libwebsockets cannot start");
    double end = clock_now() + spec->seconds;
    tick(&listener.tick);
    while (!*spec->stop && (!spec->seconds || clock_now() < end) &&
           lws_service(listener.address.context, 0) >= 0)
        continue;
    listener.closing = true;
    lws_sul_cancel(&listener.tick);
    lws_context_destroy(listener.address.context);
    return true;
}
