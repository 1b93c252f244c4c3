#include "pins/http.h"

#include "pins/network.h"

#include <curl/curl.h>

#define LARGEST_BODY_MB 16

static size_t gather(const char *bytes, G_GNUC_UNUSED size_t one, size_t length, void *body)
{
    return g_string_append_len(body, bytes, (gssize)length)->len > (size_t)LARGEST_BODY_MB << 20 ? 0 : length;
}

bool http_request(const char *url, const char *const *headers, const char *posted, HttpReply *reply,
                  GError **error)
{
    struct curl_slist *list = NULL;
    for (; headers && *headers; headers++)
        list = curl_slist_append(list, *headers);
    g_autoptr(GString) body = g_string_new(NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    /* A redirect would turn a POST into a GET, whose success says nothing. */
    if (posted)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, posted);
    else
        curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 5L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)network_patience_seconds());
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "ovos-conform/" CONFORM_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, gather);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    if (network_setting("SSL_CERT_FILE", NULL))
        curl_easy_setopt(curl, CURLOPT_CAINFO, g_getenv("SSL_CERT_FILE"));
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(list);

    if (result == CURLE_OPERATION_TIMEDOUT)
        return fail_trouble(error, "timed out; no complete answer within %u s", network_patience_seconds());
    if (result == CURLE_WRITE_ERROR)
        return fail_input(error, "the answer is larger than %d MB", LARGEST_BODY_MB);
    if (result != CURLE_OK)
        return fail_trouble(error, "%s", curl_easy_strerror(result));
    reply->body = g_utf8_make_valid(body->str + (g_str_has_prefix(body->str, "\xEF\xBB\xBF") ? 3 : 0), -1);
    return true;
}
