/* The daemon's jobs in memory, shared by the thread that serves and the thread that runs them. Returned
 * values are copies. */
#pragma once

#include "daemon/ledger.h"

#define QUEUE_LIMIT 32

typedef struct Queue Queue;

/* Loads the ledger. A job that was running is now `interrupted`. */
Queue *queue_new(const char *state);
void queue_free(Queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)

size_t queue_waiting(Queue *queue, const char *kind); /* of any kind, if NULL */

/* The job is on disk when this returns. */
json_t *queue_submit(Queue *queue, const json_t *request, GError **error);

/* NULL if there is none. */
json_t *queue_job(Queue *queue, JobId id);

/* JSON text: the newest jobs first, and {"runs": [the briefs of all, oldest first]}. */
char *queue_listing(Queue *queue, size_t limit);
char *queue_history(Queue *queue);

/* False if it is over already. For a job that runs, this waits a moment until its processes are gone. */
bool queue_cancel(Queue *queue, JobId id);

/* For the runner. */

/* Marks the oldest waiting job as running, and gives it; NULL if none waits. */
json_t *queue_take(Queue *queue);

/* Ends the running job. `more` holds further members of its record, and is taken. */
void queue_finish(Queue *queue, JobId id, const char *state, json_t *more);

/* Returns when `fd` (or -1) is readable, when the queue has news, or after `seconds`. */
void queue_await(Queue *queue, int fd, int seconds);

/* What the running job is to become, "cancelled" or "interrupted", if it must stop; else NULL. */
const char *queue_stop_reason(Queue *queue);

void queue_close(Queue *queue);
