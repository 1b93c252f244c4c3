#include "base/lateness.h"

#include "base/clock.h"
#include "base/idleness.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

/* `late` of the seconds between the two times were lost. */
typedef struct {
    double from, to, late;
} Sample;

struct Lateness {
    pthread_mutex_t lock;
    GArray *samples;
    GHashTable *waits; /* microseconds that each thread had waited when last seen, by its id */
    double sampled_at, stolen;
};

typedef struct {
    double sum, longest;
} Waits;

Lateness *lateness_new(void)
{
    Lateness *lateness = g_new(Lateness, 1);
    *lateness = (Lateness){PTHREAD_MUTEX_INITIALIZER, g_array_new(false, false, sizeof(Sample)),
                           g_hash_table_new(NULL, NULL), clock_now(), seconds_stolen_from_a_core()};
    return lateness;
}

void lateness_free(Lateness *lateness)
{
    g_array_unref(lateness->samples);
    g_hash_table_unref(lateness->waits);
    g_free(lateness);
}

/* A thread's schedstat is "RAN WAITED SLICES", in nanoseconds. 0 if it has ended. */
static gsize microseconds_waited(DIR *threads, const char *id)
{
    char path[NAME_MAX + sizeof "/schedstat"], text[80] = "";
    g_snprintf(path, sizeof path, "%s/schedstat", id);
    int file = openat(dirfd(threads), path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const char *waited = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(file);
    return waited ? g_ascii_strtoull(waited, NULL, 10) / 1000 : 0;
}

static Waits new_waits(Lateness *lateness, pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    DIR *threads = opendir(path);
    Waits waits = {0};
    for (const struct dirent *thread; threads && (thread = readdir(threads));) {
        void *id = GINT_TO_POINTER(strtol(thread->d_name, NULL, 10));
        gsize now = id ? microseconds_waited(threads, thread->d_name) : 0,
              before = GPOINTER_TO_SIZE(g_hash_table_lookup(lateness->waits, id));
        if (now <= before)
            continue;
        g_hash_table_insert(lateness->waits, id, GSIZE_TO_POINTER(now));
        waits.sum += (double)(now - before) / G_USEC_PER_SEC;
        waits.longest = MAX(waits.longest, (double)(now - before) / G_USEC_PER_SEC);
    }
    if (threads)
        closedir(threads);
    return waits;
}

/* A step passes from thread to thread in the others, so their waits add up; in this process each case has a
 * thread of its own, and they wait side by side. The kernel counts a wait when it ends, so one that is longer
 * than the time since the last sample reaches further back. */
void lateness_sample(Lateness *lateness, const pid_t *others, size_t count, double lag)
{
    pthread_mutex_lock(&lateness->lock);
    double stolen = seconds_stolen_from_a_core(), longest = MAX(lag, new_waits(lateness, getpid()).longest),
           late = longest + stolen - lateness->stolen;
    for (size_t i = 0; i < count; i++) {
        Waits waits = new_waits(lateness, others[i]);
        late += waits.sum;
        longest = MAX(longest, waits.longest);
    }
    double now = clock_now();
    Sample sample = {MIN(lateness->sampled_at, now - longest), now, late};
    g_array_append_val(lateness->samples, sample);
    lateness->sampled_at = now;
    lateness->stolen = stolen;
    pthread_mutex_unlock(&lateness->lock);
}

double lateness_between(Lateness *lateness, double from, double to)
{
    double late = 0;
    pthread_mutex_lock(&lateness->lock);
    for (guint i = lateness->samples->len;
         i-- > 0 && g_array_index(lateness->samples, Sample, i).to > from;) {
        Sample sample = g_array_index(lateness->samples, Sample, i);
        double overlap = MIN(sample.to, to) - MAX(sample.from, from);
        late += CLAMP(overlap, 0, sample.late);
    }
    pthread_mutex_unlock(&lateness->lock);
    return MIN(late, to - from);
}
