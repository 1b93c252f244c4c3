#include "daemon/server.h"

#include <libwebsockets.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    PIECE = 32768,
    PATIENCE_SECONDS = 20,
    CLOSE = -1 /* as a callback's result */
};

struct Server {
    struct lws_context *context;
    struct lws_vhost *vhost;
};

/* libwebsockets zeroes one for each connection. */
typedef struct {
    Request request;
    Reply reply; /* there is one once it has a status */
    bool refused;
    size_t sent;
} Exchange;

static char *header(struct lws *connection, enum lws_token_indexes name)
{
    int size = lws_hdr_total_length(connection, name) + 1;
    if (size == 1)
        return NULL;
    char *value = g_malloc0((size_t)size);
    lws_hdr_copy(connection, value, size, name);
    return value;
}

static char *parameter(struct lws *connection, const char *name_and_sign)
{
    char buffer[64];
    return g_strdup(lws_get_urlarg_by_name(connection, name_and_sign, buffer, sizeof buffer));
}

static const char *method_of(struct lws *connection)
{
    if (lws_hdr_total_length(connection, WSI_TOKEN_GET_URI))
        return "GET";
    if (lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI))
        return "HEAD";
    if (lws_hdr_total_length(connection, WSI_TOKEN_POST_URI))
        return "POST";
    return lws_hdr_total_length(connection, WSI_TOKEN_DELETE_URI) ? "DELETE" : "OTHER";
}

static Request read_head(struct lws *connection, const char *path, size_t path_length)
{
    Request request = {.method = method_of(connection),
                       .path = g_strndup(path, path_length),
                       .host = header(connection, WSI_TOKEN_HOST),
                       .origin = header(connection, WSI_TOKEN_ORIGIN),
                       .authorization = header(connection, WSI_TOKEN_HTTP_AUTHORIZATION),
                       .from = parameter(connection, "from="),
                       .limit = parameter(connection, "limit="),
                       .body = g_string_new(NULL)};
    g_autofree char *length = header(connection, WSI_TOKEN_HTTP_CONTENT_LENGTH);
    request.unsized =
        lws_hdr_total_length(connection, WSI_TOKEN_HTTP_TRANSFER_ENCODING) ||
        (length && !g_ascii_string_to_unsigned(length, 10, 0, G_MAXUINT64, &request.length, NULL));
    return request;
}

static bool write_bytes(struct lws *connection, const char *bytes, size_t length,
                        enum lws_write_protocol kind)
{
    g_autofree unsigned char *padded = g_malloc(LWS_PRE + length);
    memcpy(padded + LWS_PRE, bytes, length);
    return lws_write(connection, padded + LWS_PRE, length, kind) >= 0;
}

static bool write_head(struct lws *connection, const Reply *reply)
{
    g_autofree char *head = g_strdup_printf(
        "HTTP/1.1 %u %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\nContent-Security-Policy: %s\r\n%s"
        "X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n",
        reply->status, reply->status < 400 ? "OK" : "Refused", reply->type, reply->length, reply->policy,
        reply->status == 401 ? "WWW-Authenticate: Bearer\r\n" : "");
    return write_bytes(connection, head, strlen(head), LWS_WRITE_HTTP_HEADERS);
}

static int write_piece(struct lws *connection, Exchange *exchange)
{
    const Reply *reply = &exchange->reply;
    char piece[PIECE];
    size_t wanted = MIN(sizeof piece, reply->length - exchange->sent);
    ssize_t length = reply->text ? (ssize_t)wanted : read(reply->file, piece, wanted);
    if (length <= 0 || strcmp(exchange->request.method, "HEAD") == 0 ||
        !write_bytes(connection, reply->text ? reply->text + exchange->sent : piece, (size_t)length,
                     LWS_WRITE_HTTP))
        return CLOSE;
    exchange->sent += (size_t)length;
    lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, PATIENCE_SECONDS);
    lws_callback_on_writable(connection);
    return 0;
}

static int answer(struct lws *connection, Exchange *exchange, const Api *api)
{
    if (exchange->reply.status)
        return 0;
    exchange->reply = api_answer(api, &exchange->request);
    return write_head(connection, &exchange->reply) ? write_piece(connection, exchange) : CLOSE;
}

/* A refusal goes out at once, but the body is still read and dropped: closing on unread bytes would reset the
 * connection before the client had seen the cause. */
static int begin(struct lws *connection, Exchange *exchange, const Api *api)
{
    const Request *request = &exchange->request;
    Reply *reply = &exchange->reply;
    exchange->refused = api_refuses(api, request, reply);
    if (!exchange->refused)
        return request->length ? 0 : answer(connection, exchange, api);
    bool written =
        write_head(connection, reply) && write_bytes(connection, reply->text, reply->length, LWS_WRITE_HTTP);
    return written && (request->length || request->unsized) ? 0 : CLOSE;
}

static void exchange_clear(Exchange *exchange)
{
    Request *request = &exchange->request;
    char *texts[] = {request->path, request->host,  request->origin,     request->authorization,
                     request->from, request->limit, exchange->reply.text};
    if (exchange->reply.status && !exchange->reply.text)
        close(exchange->reply.file);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    if (request->body)
        g_string_free(request->body, true);
    *exchange = (Exchange){0};
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length)
{
    Exchange *exchange = user;
    const Api *api = connection ? lws_context_user(lws_get_context(connection)) : NULL;
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        lws_return_http_status(connection, HTTP_STATUS_BAD_REQUEST,
                               "Only HTTP/1.1 is spoken here, with no Upgrade");
        return CLOSE;
    case LWS_CALLBACK_HTTP:
        exchange_clear(exchange);
        exchange->request = read_head(connection, in, length);
        return begin(connection, exchange, api);
    case LWS_CALLBACK_HTTP_BODY:
        if (exchange->request.body && !exchange->reply.status &&
            exchange->request.body->len + length <= LARGEST_BODY)
            g_string_append_len(exchange->request.body, in, (gssize)length);
        return 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        return exchange->request.body && !exchange->refused ? answer(connection, exchange, api) : CLOSE;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return exchange && exchange->reply.status && !exchange->refused ? write_piece(connection, exchange)
                                                                        : 0;
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
        if (exchange)
            exchange_clear(exchange);
        return 0;
    default:
        return 0;
    }
}

Server *server_new(const Api *api, GError **error)
{
    static const struct lws_protocols protocols[] = {
        {.name = "http", .callback = on_event, .per_session_data_size = sizeof(Exchange)}, {0}};
    const Settings *settings = api->settings;
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info info = {
        .port = settings->port,
        .iface = strcmp(settings->bind, "0.0.0.0") == 0 ? NULL : settings->bind,
        .protocols = protocols,
        .user = (void *)api,
        .uid = -1,
        .gid = -1,
        .timeout_secs = PATIENCE_SECONDS,
        .max_http_header_data = 16384,
        /* Else its tables are as large as the limit on open files, which may be a thousand million. */
        .fd_limit_per_thread = 900,
        /* With IPv6 on, `iface` is ignored and every interface is listened on. */
        .options = LWS_SERVER_OPTION_DISABLE_IPV6 | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND};
    g_autoptr(Server) server = g_new0(Server, 1);
    if ((server->context = lws_create_context(&info)) &&
        (server->vhost = lws_create_vhost(server->context, &info)))
        return g_steal_pointer(&server);
    fail_input(error, "cannot listen on %s:%d; the port may be in use, or the address not this machine's",
               settings->bind, settings->port);
    return NULL;
}

int server_port(const Server *server)
{
    return lws_get_vhost_listen_port(server->vhost);
}

static struct lws_context *_Atomic serving;

static void stop_serving(G_GNUC_UNUSED int signal_number)
{
    struct lws_context *context = atomic_exchange(&serving, NULL);
    if (context)
        lws_cancel_service(context); /* NOLINT(bugprone-signal-handler): it only writes to a pipe */
}

void server_serve(Server *server)
{
    serving = server->context;
    signal(SIGINT, stop_serving);
    signal(SIGTERM, stop_serving);
    while (serving && lws_service(server->context, 0) >= 0)
        continue;
    serving = NULL;
}

void server_free(Server *server)
{
    if (server->context)
        lws_context_destroy(server->context);
    g_free(server);
}
