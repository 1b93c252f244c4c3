#include "report/progress.h"

#include "report/terminal.h"
#include "report/text.h"

#include <pthread.h>

enum {
    BAR_WIDTH = 30,
    STEPS = 4
};

struct Progress {
    pthread_mutex_t lock;
    FILE *stream;
    bool in_place;
    size_t done, total;
};

Progress *progress_new(FILE *stream)
{
    Progress *progress = g_new(Progress, 1);
    *progress = (Progress){PTHREAD_MUTEX_INITIALIZER, stream, stream_is_terminal(stream), 0, 0};
    return progress;
}

static void wipe(const Progress *progress)
{
    if (progress->in_place && progress->total)
        fputs("\r\033[K", progress->stream);
}

static void draw(const Progress *progress)
{
    if (progress->in_place && progress->total) {
        g_autofree char *bar = g_strnfill(BAR_WIDTH * progress->done / progress->total, '#');
        fprintf(progress->stream, "[%-*s] %zu of %zu cases", BAR_WIDTH, bar, progress->done, progress->total);
    }
    fflush(progress->stream);
}

void progress_phase(Progress *progress, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new(NULL);
    put_indented(line, "", text);

    pthread_mutex_lock(&progress->lock);
    wipe(progress);
    fputs(line->str, progress->stream);
    draw(progress);
    pthread_mutex_unlock(&progress->lock);
}

void progress_cases(Progress *progress, size_t done, size_t total)
{
    done = MIN(done, total);
    pthread_mutex_lock(&progress->lock);
    wipe(progress);
    if (!progress->in_place && total && STEPS * done / total > STEPS * progress->done / total)
        fprintf(progress->stream, "%zu of %zu cases\n", done, total);
    progress->done = done;
    progress->total = total;
    draw(progress);
    pthread_mutex_unlock(&progress->lock);
}

void progress_free(Progress *progress)
{
    if (!progress)
        return;
    wipe(progress);
    fflush(progress->stream);
    pthread_mutex_destroy(&progress->lock);
    g_free(progress);
}
