#include "daemon/server.h"

#include <fcntl.h>
#include <libwebsockets.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_HEAD = 1024,
    PATIENCE_SECONDS = 20,
    MOST_CONNECTIONS = 900,
    MOST_UNANSWERED = MOST_CONNECTIONS / 2,
    CLOSE = -1 /* as a callback's result */
};

struct Server {
    struct lws_context *context;
    struct lws_vhost *vhost;
    const Api *api;
    GQueue unanswered; /* connections, oldest first */
};

/* libwebsockets zeroes one for each connection. */
typedef struct {
    Request request;
    Reply reply; /* there is one once it has a status */
    bool refused;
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

static bool add_headers(struct lws *connection, const Reply *reply, unsigned char **at, unsigned char *end)
{
    const char *const headers[][2] = {{"content-security-policy:", reply->policy},
                                      {"x-content-type-options:", "nosniff"},
                                      {"cache-control:", "no-store"},
                                      {"connection:", "close"},
                                      {"www-authenticate:", reply->status == 401 ? "Bearer" : NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        if (headers[i][1] && lws_add_http_header_by_name(connection, (const unsigned char *)headers[i][0],
                                                         (const unsigned char *)headers[i][1],
                                                         (int)strlen(headers[i][1]), at, end))
            return false;
    return true;
}

static bool write_text(struct lws *connection, const Exchange *exchange)
{
    const Reply *reply = &exchange->reply;
    g_autofree unsigned char *padded = g_malloc(LWS_PRE + MAX(reply->length, LONGEST_HEAD));
    unsigned char *start = padded + LWS_PRE, *at = start, *end = start + LONGEST_HEAD;
    if (lws_add_http_common_headers(connection, reply->status, reply->type, reply->length, &at, end) ||
        !add_headers(connection, reply, &at, end) ||
        lws_finalize_write_http_header(connection, start, &at, end))
        return false;
    memcpy(start, reply->text, reply->length);
    return g_str_equal(exchange->request.method, "HEAD") ||
           lws_write(connection, start, reply->length, LWS_WRITE_HTTP) >= 0;
}

/* Stands in for the library's `open`, which would follow links and start at the top: the "path" is the
 * number of a descriptor, and the file is what is left to read there. */
static lws_fop_fd_t open_descriptor(const struct lws_plat_file_ops *operations, const char *number,
                                    G_GNUC_UNUSED const char *within, G_GNUC_UNUSED lws_fop_flags_t *flags)
{
    int file = fcntl((int)strtol(number, NULL, 10), F_DUPFD_CLOEXEC, 0);
    struct stat status;
    if (fstat(file, &status) != 0)
        return NULL;
    off_t left = MAX(0, status.st_size - lseek(file, 0, SEEK_CUR));
    struct lws_fop_fd opened = {.fd = file, .fops = operations, .len = (lws_filepos_t)left};
    return g_memdup2(&opened, sizeof opened);
}

static Server *server_of(struct lws *connection)
{
    return lws_context_user(lws_get_context(connection));
}

/* Clients that never finish a request would otherwise take every place. */
static void make_room_for(struct lws *connection)
{
    GQueue *unanswered = &server_of(connection)->unanswered;
    g_queue_push_tail(unanswered, connection);
    if (unanswered->length > MOST_UNANSWERED)
        lws_set_timeout(g_queue_pop_head(unanswered), PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static int answer(struct lws *connection, Exchange *exchange, const Api *api)
{
    Reply *reply = &exchange->reply;
    if (reply->status)
        return 0;
    g_queue_remove(&server_of(connection)->unanswered, connection);
    *reply = api_answer(api, &exchange->request);
    if (reply->text) {
        lws_set_timeout(connection, PENDING_TIMEOUT_HTTP_CONTENT, PATIENCE_SECONDS);
        lws_callback_on_writable(connection);
        return write_text(connection, exchange) ? 0 : CLOSE;
    }
    unsigned char headers[LONGEST_HEAD] = "", *at = headers;
    g_autofree char *number = g_strdup_printf("%d", reply->file);
    bool serving =
        add_headers(connection, reply, &at, headers + sizeof headers - 1) &&
        lws_serve_http_file(connection, number, reply->type, (char *)headers, (int)(at - headers)) == 0;
    return serving ? 0 : CLOSE;
}

/* A refusal goes out at once, but the body is still read and dropped: closing on unread bytes would reset the
 * connection before the client had seen the cause. */
static int begin(struct lws *connection, Exchange *exchange, const Api *api)
{
    const Request *request = &exchange->request;
    exchange->refused = api_refuses(api, request, &exchange->reply);
    if (!exchange->refused)
        return request->length ? 0 : answer(connection, exchange, api);
    return write_text(connection, exchange) && (request->length || request->unsized) ? 0 : CLOSE;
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
    const Api *api = connection ? server_of(connection)->api : NULL;
    switch (reason) {
    case LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED:
        make_room_for(connection);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        g_queue_remove(&server_of(connection)->unanswered, connection);
        return 0;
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
    case LWS_CALLBACK_HTTP_WRITEABLE: /* which comes once the library has sent all of a text */
        return exchange && exchange->reply.text && !exchange->refused ? CLOSE : 0;
    case LWS_CALLBACK_HTTP_FILE_COMPLETION:
        return CLOSE;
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
    g_autoptr(Server) server = g_new0(Server, 1);
    server->api = api;
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info info = {
        .port = settings->port,
        .iface = strcmp(settings->bind, "0.0.0.0") == 0 ? NULL : settings->bind,
        .protocols = protocols,
        .user = server,
        .uid = -1,
        .gid = -1,
        .timeout_secs = PATIENCE_SECONDS,
        .max_http_header_data = 16384,
        /* Else its tables are as large as the limit on open files, which may be a thousand million. */
        .fd_limit_per_thread = MOST_CONNECTIONS,
        /* With IPv6 on, `iface` is ignored and every interface is listened on. */
        .options = LWS_SERVER_OPTION_DISABLE_IPV6 | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND};
    if ((server->context = lws_create_context(&info)) &&
        (server->vhost = lws_create_vhost(server->context, &info))) {
        lws_get_fops(server->context)->LWS_FOP_OPEN = open_descriptor;
        return g_steal_pointer(&server);
    }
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
    g_queue_clear(&server->unanswered);
    g_free(server);
}
