/* One request through libcurl. */
#pragma once

#include "base/error.h"

typedef struct {
    long status;
    char *body; /* valid UTF-8, without a byte-order mark */
} HttpReply;

/* A GET, or a POST of `posted`; it and `headers` may be NULL. Any status is a reply; no reply at all is
 * trouble, whose message gives only the cause. Declare the reply as `g_auto(HttpReply) reply = {0}`. */
bool http_request(const char *url, const char *const *headers, const char *posted, HttpReply *reply,
                  GError **error);

static inline void http_reply_clear(HttpReply *reply)
{
    g_clear_pointer(&reply->body, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpReply, http_reply_clear)
