#include "bus/senders.h"

#include "base/clock.h"
#include "base/json.h"

#include <pthread.h>
#include <string.h>

/* What the bus has not delivered by then, it has dropped. */
#define FORGET_AFTER 60.0

typedef struct {
    const char *sender;
    double at;
    size_t size;
    char raw[];
} Sent;

struct Senders {
    pthread_mutex_t lock;
    GQueue in_flight;
};

Senders *senders_new(void)
{
    return g_memdup2(&(Senders){.lock = PTHREAD_MUTEX_INITIALIZER}, sizeof(Senders));
}

void senders_free(Senders *senders)
{
    g_queue_clear_full(&senders->in_flight, g_free);
    g_free(senders);
}

void senders_note(Senders *senders, const char *sender, const char *raw, size_t size)
{
    Sent *sent = g_malloc(sizeof(Sent) + size), *oldest;
    *sent = (Sent){sender, clock_now(), size};
    memcpy(sent->raw, raw, size);
    pthread_mutex_lock(&senders->lock);
    while ((oldest = g_queue_peek_head(&senders->in_flight)) && oldest->at < sent->at - FORGET_AFTER)
        g_free(g_queue_pop_head(&senders->in_flight));
    g_queue_push_tail(&senders->in_flight, sent);
    pthread_mutex_unlock(&senders->lock);
}

static GList *find_sent(Senders *senders, const char *raw, size_t size)
{
    for (GList *link = senders->in_flight.head; link; link = link->next) {
        const Sent *sent = link->data;
        if (sent->size == size && memcmp(sent->raw, raw, size) == 0)
            return link;
    }
    /* Another implementation of the bus may write each frame anew. */
    json_auto_t *delivered = json_loadb(raw, size, JSON_ALLOW_NUL, NULL);
    for (GList *link = senders->in_flight.head; link && delivered; link = link->next) {
        const Sent *sent = link->data;
        json_auto_t *original = json_loadb(sent->raw, sent->size, JSON_ALLOW_NUL, NULL);
        if (json_same(original, delivered))
            return link;
    }
    return NULL;
}

const char *senders_take(Senders *senders, const char *raw, size_t size)
{
    pthread_mutex_lock(&senders->lock);
    GList *link = find_sent(senders, raw, size);
    g_autofree Sent *sent = link ? link->data : NULL;
    if (link)
        g_queue_delete_link(&senders->in_flight, link);
    pthread_mutex_unlock(&senders->lock);
    return sent ? sent->sender : "bus";
}
