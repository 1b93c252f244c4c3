/* The daemon's routes, apart from how HTTP is spoken. */
#pragma once

#include "daemon/queue.h"

#define LARGEST_BODY ((size_t)1 << 20)

typedef struct {
    const Settings *settings;
    Queue *queue;
    const char *token;
} Api;

/* A header or a parameter that was not given is NULL. */
typedef struct {
    const char *method;
    char *path, *host, *origin, *authorization, *from, *limit;
    guint64 length; /* that the body is said to have */
    bool unsized;   /* a body whose length is not said */
    GString *body;
} Request;

/* The body is `length` bytes of `text`, or else the rest of the descriptor `file`. Both belong to the reply.
 */
typedef struct {
    unsigned status;
    const char *type;
    const char *policy; /* Content-Security-Policy */
    char *text;
    int file;
    size_t length;
} Reply;

/* Whether the head alone is a reason to refuse, so that the body is never gathered. */
bool api_refuses(const Api *api, const Request *request, Reply *reply);

/* For a request that was not refused. */
Reply api_answer(const Api *api, const Request *request);
