#include "daemon/api.h"

#include "daemon/policy.h"
#include "daemon/secrets.h"
#include "report/formats.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOBS "/api/jobs"
#define JSON_TYPE "application/json"
#define HTML_TYPE "text/html; charset=utf-8"

/* Takes the text. */
static Reply text_reply(unsigned status, const char *type, char *text)
{
    return (Reply){status, type, "frame-ancestors 'none'", text, -1, strlen(text)};
}

/* Takes the value. */
static Reply json_reply(unsigned status, json_t *value)
{
    g_autofree char *line = json_line(value);
    json_decref(value);
    return text_reply(status, JSON_TYPE, g_strconcat(line, "\n", NULL));
}

static Reply refusal(unsigned status, const char *cause)
{
    return json_reply(status, json_pack("{s:o}", "error", json_text(cause)));
}

/* A page on another site can make its own name lead here, but it cannot hide that name. */
static bool is_own_host(const Settings *settings, const char *host)
{
    g_autoptr(GRegex) port = g_regex_new(":[0-9]+$", G_REGEX_RAW, 0, NULL);
    g_autofree char *name = g_regex_replace_literal(port, host, -1, 0, "", 0, NULL);
    for (char **known = settings->hosts; *known; known++)
        if (g_ascii_strcasecmp(name, *known) == 0)
            return true;
    return g_ascii_strcasecmp(name, "localhost") == 0 ||
           g_strv_contains(NAMES("127.0.0.1", "[::1]", settings->bind), name) ||
           (strcmp(settings->bind, "0.0.0.0") == 0 && g_hostname_is_ip_address(name));
}

static bool is_own_origin(const char *origin, const char *host)
{
    return (g_str_has_prefix(origin, "http://") || g_str_has_prefix(origin, "https://")) &&
           g_ascii_strcasecmp(strstr(origin, "//") + 2, host) == 0;
}

static bool only_reads(const Request *request)
{
    return g_strv_contains(NAMES("GET", "HEAD"), request->method);
}

bool api_refuses(const Api *api, const Request *request, Reply *reply)
{
    if (!request->host || !is_own_host(api->settings, request->host))
        *reply = refusal(403, "the Host header names another server; see `serve --host`");
    else if (request->origin && !is_own_origin(request->origin, request->host))
        *reply = refusal(403, "requests from another Origin are refused");
    else if (!only_reads(request) && !token_matches(api->token, request->authorization))
        *reply = refusal(401, "this needs `Authorization: Bearer TOKEN`, with the token in the state folder");
    else if (request->unsized)
        *reply = refusal(411, "a body needs a Content-Length");
    else if (request->length > LARGEST_BODY)
        *reply = refusal(413, "the body is larger than the limit of 1 MB");
    else
        return false;
    return true;
}

static Reply submit(const Api *api, const Request *request)
{
    if (strlen(request->body->str) != request->body->len)
        return refusal(400, "the body is not valid JSON: it holds a NUL");
    g_autoptr(GError) error = NULL;
    json_auto_t *wish = policy_read_request(api->settings, request->body->str, &error);
    if (!wish)
        return refusal(400, error->message);
    if (queue_waiting(api->queue, NULL) >= QUEUE_LIMIT)
        return refusal(429, "the queue is full: " G_STRINGIFY(QUEUE_LIMIT) " jobs are waiting");
    json_t *job = queue_submit(api->queue, wish, &error);
    return job ? json_reply(202, job) : refusal(507, error->message);
}

/* A job's code may leave links and pipes among its files, so each step refuses them. */
static int open_beneath(const char *folder, const char *relative)
{
    g_auto(GStrv) steps = g_strsplit(relative, "/", -1);
    int at = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    for (char **step = steps; *step && at >= 0; step++) {
        int next = **step == '.' ? -1 : openat(at, *step, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        close(at);
        at = next;
    }
    return at;
}

static guint64 number_or(const char *text, guint64 fallback)
{
    g_ascii_string_to_unsigned(text ?: "", 10, 0, G_MAXINT64, &fallback, NULL);
    return fallback;
}

static Reply job_file(const Api *api, JobId id, const char *name, const Request *request)
{
    g_autofree char *out = ledger_path(api->settings->state, id, "out");
    int file = open_beneath(out, name);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        if (file >= 0)
            close(file);
        return refusal(404, "the job has no such file");
    }
    lseek(file, (off_t)MIN(number_or(request->from, 0), (guint64)status.st_size), SEEK_SET);
    const char *type = g_str_has_suffix(name, ".json")   ? JSON_TYPE
                       : g_str_has_suffix(name, ".html") ? HTML_TYPE
                       : g_str_has_suffix(name, ".xml")  ? "application/xml"
                                                         : "text/plain; charset=utf-8";
    return (Reply){200, type, "sandbox allow-scripts", NULL, file, 0};
}

static Reply answer_job(const Api *api, const Request *request)
{
    g_auto(GStrv) parts = g_strsplit(request->path + strlen(JOBS "/"), "/", 2);
    JobId id = parts[0] ? ledger_parse_id(parts[0]) : 0;
    json_auto_t *job = queue_job(api->queue, id);
    if (!job)
        return refusal(404, "there is no such job");
    if (only_reads(request))
        return parts[1] ? job_file(api, id, parts[1], request) : json_reply(200, json_incref(job));
    if (parts[1] || strcmp(request->method, "DELETE") != 0)
        return refusal(405, "this route does not take that method");
    if (!queue_cancel(api->queue, id))
        return refusal(409, "the job is over already");
    return json_reply(200, queue_job(api->queue, id));
}

Reply api_answer(const Api *api, const Request *request)
{
    const char *path = request->path;
    if (g_str_has_prefix(path, JOBS "/"))
        return answer_job(api, request);
    if (!g_strv_contains(NAMES("/", JOBS, "/api/history"), path))
        return refusal(404, "there is no such route");
    if (strcmp(path, JOBS) == 0 && strcmp(request->method, "POST") == 0)
        return submit(api, request);
    if (!only_reads(request))
        return refusal(405, "this route does not take that method");
    if (strcmp(path, JOBS) == 0)
        return text_reply(200, JSON_TYPE, queue_listing(api->queue, number_or(request->limit, SIZE_MAX)));
    if (strcmp(path, "/") != 0)
        return text_reply(200, JSON_TYPE, queue_history(api->queue));
    return text_reply(200, HTML_TYPE, html_page("harness/daemon/assets/daemon.js", NULL));
}
