#include "daemon/queue.h"

#include "base/files.h"
#include "daemon/briefs.h"
#include "matrix/fields.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define CANCEL_PATIENCE_SECONDS 2

typedef struct {
    json_t *job;
    char *briefs; /* text, which is a tenth of the size of the values */
} Entry;

struct Queue {
    pthread_mutex_t lock;
    pthread_cond_t finished;
    char *state;
    GTree *entries; /* by id */
    int news;
    bool cancelling, closed;
};

static void unlock(pthread_mutex_t **lock)
{
    pthread_mutex_unlock(*lock);
}

#define LOCKED(queue)                                                \
    __attribute__((cleanup(unlock), unused)) pthread_mutex_t *held = \
        (pthread_mutex_lock(&(queue)->lock), &(queue)->lock)

#define EACH_ENTRY(node, queue) \
    for (GTreeNode *node = g_tree_node_first((queue)->entries); node; node = g_tree_node_next(node))

static json_t *job_at(GTreeNode *node)
{
    return ((Entry *)g_tree_node_value(node))->job;
}

static Entry *find(const Queue *queue, JobId id)
{
    return g_tree_lookup(queue->entries, &id);
}

static void entry_free(void *entry)
{
    json_decref(((Entry *)entry)->job);
    g_free(((Entry *)entry)->briefs);
    g_free(entry);
}

static int older_first(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return ledger_compare_ids(a, b);
}

static void insert(Queue *queue, json_t *job)
{
    JobId id = job_id(job);
    Entry entry = {job, field_is(job, "state", "done") ? briefs_load(queue->state, id) : NULL};
    g_tree_insert(queue->entries, g_memdup2(&id, sizeof id), g_memdup2(&entry, sizeof entry));
}

/* Retention removes jobs, and a `nightly` from cron adds them. */
static void follow_ledger(Queue *queue)
{
    g_autoptr(GArray) ids = ledger_list(queue->state);
    for (guint i = 0; i < ids->len; i++) {
        JobId id = g_array_index(ids, JobId, i);
        json_t *job = find(queue, id) ? NULL : ledger_load(queue->state, id, NULL);
        if (job)
            insert(queue, job);
    }
    g_autoptr(GArray) gone = g_array_new(false, false, sizeof(JobId));
    EACH_ENTRY (node, queue)
        if (job_is_over(job_at(node)) && !(ids->len && bsearch(g_tree_node_key(node), ids->data, ids->len,
                                                               sizeof(JobId), ledger_compare_ids)))
            g_array_append_vals(gone, g_tree_node_key(node), 1);
    for (guint i = 0; i < gone->len; i++)
        g_tree_remove(queue->entries, &g_array_index(gone, JobId, i));
}

/* On a full disk the job's own files give way to its record. */
static void record_end(const Queue *queue, json_t *job, const char *state)
{
    job_move(job, state);
    g_autoptr(GError) error = NULL;
    if (ledger_save(queue->state, job, &error))
        return;
    error_report(error);
    g_autofree char *out = ledger_path(queue->state, job_id(job), "out");
    tree_remove(out);
    if (field_is(job, "state", "done"))
        json_object_set_new(job, "exit", json_integer(EXIT_TROUBLE));
    json_object_set_new(job, "error", json_text(error->message));
    ledger_save(queue->state, job, NULL);
}

Queue *queue_new(const char *state)
{
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, g_strdup(state),
                     g_tree_new_full(older_first, NULL, g_free, entry_free),
                     .news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    ledger_check(state);
    follow_ledger(queue);
    EACH_ENTRY (node, queue)
        if (field_is(job_at(node), "state", "running"))
            record_end(queue, job_at(node), "interrupted");
    return queue;
}

void queue_free(Queue *queue)
{
    close(queue->news);
    g_tree_destroy(queue->entries);
    g_free(queue->state);
    g_free(queue);
}

size_t queue_waiting(Queue *queue, const char *kind)
{
    LOCKED(queue);
    size_t count = 0;
    EACH_ENTRY (node, queue)
        count += field_is(job_at(node), "state", "queued") && (!kind || field_is(job_at(node), "kind", kind));
    return count;
}

json_t *queue_submit(Queue *queue, const json_t *request, GError **error)
{
    LOCKED(queue);
    json_t *job = ledger_start(queue->state, request, error);
    if (job && !ledger_save(queue->state, job, error)) {
        g_autofree char *folder = ledger_path(queue->state, job_id(job), NULL);
        tree_remove(folder);
        g_clear_pointer(&job, json_decref);
    }
    if (job) {
        insert(queue, json_deep_copy(job));
        eventfd_write(queue->news, 1);
    }
    return job;
}

json_t *queue_job(Queue *queue, JobId id)
{
    LOCKED(queue);
    follow_ledger(queue);
    const Entry *entry = find(queue, id);
    return entry ? json_deep_copy(entry->job) : NULL;
}

char *queue_listing(Queue *queue, size_t limit)
{
    LOCKED(queue);
    follow_ledger(queue);
    json_auto_t *jobs = json_array();
    for (GTreeNode *node = g_tree_node_last(queue->entries); node; node = g_tree_node_previous(node))
        if (json_array_size(jobs) < limit || field_is(job_at(node), "state", "running"))
            json_array_append(jobs, job_at(node));
    return json_line(jobs);
}

char *queue_history(Queue *queue)
{
    LOCKED(queue);
    follow_ledger(queue);
    GString *text = g_string_new("{\"runs\": [");
    const char *separator = "";
    EACH_ENTRY (node, queue) {
        const Entry *entry = g_tree_node_value(node);
        if (entry->briefs) {
            g_string_append(g_string_append(text, separator), entry->briefs);
            separator = ",";
        }
    }
    return g_string_free(g_string_append(text, "]}"), false);
}

bool queue_cancel(Queue *queue, JobId id)
{
    LOCKED(queue);
    const Entry *entry = find(queue, id);
    if (!entry || job_is_over(entry->job))
        return false;
    if (field_is(entry->job, "state", "queued")) {
        record_end(queue, entry->job, "cancelled");
        return true;
    }
    queue->cancelling = true;
    eventfd_write(queue->news, 1);
    struct timespec deadline = {.tv_sec = time(NULL) + 1 + CANCEL_PATIENCE_SECONDS};
    while (queue->cancelling && pthread_cond_timedwait(&queue->finished, &queue->lock, &deadline) == 0)
        continue;
    return true;
}

json_t *queue_take(Queue *queue)
{
    LOCKED(queue);
    EACH_ENTRY (node, queue) {
        if (field_is(job_at(node), "state", "queued")) {
            job_move(job_at(node), "running");
            ledger_save(queue->state, job_at(node), NULL);
            return json_deep_copy(job_at(node));
        }
    }
    return NULL;
}

void queue_finish(Queue *queue, JobId id, const char *state, json_t *more)
{
    LOCKED(queue);
    json_t *job = json_incref(find(queue, id)->job);
    json_object_update_new(job, more);
    record_end(queue, job, state);
    insert(queue, job);
    queue->cancelling = false;
    pthread_cond_broadcast(&queue->finished);
}

void queue_await(Queue *queue, int fd, int seconds)
{
    struct pollfd watched[] = {{.fd = queue->news, .events = POLLIN}, {.fd = fd, .events = POLLIN}};
    poll(watched, G_N_ELEMENTS(watched), seconds * 1000);
    eventfd_read(queue->news, &(eventfd_t){0});
}

const char *queue_stop_reason(Queue *queue)
{
    LOCKED(queue);
    return queue->cancelling ? "cancelled" : queue->closed ? "interrupted" : NULL;
}

void queue_close(Queue *queue)
{
    LOCKED(queue);
    queue->closed = true;
    eventfd_write(queue->news, 1);
}
