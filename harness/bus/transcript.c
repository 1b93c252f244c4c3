#include "bus/transcript.h"

#include "base/clock.h"
#include "bus/lenient.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#define BLOCK_ENTRIES 4096

typedef struct {
    EntryFilter *heeds;
    void *data;
    pthread_cond_t woken;
} Waiter;

/* Cases read far more than anything writes, so reading takes no lock: an entry never moves, and is in place
 * before `length` counts it. */
struct Transcript {
    Entry *blocks[TRANSCRIPT_MAX_ENTRIES / BLOCK_ENTRIES + 1];
    _Atomic size_t length;
    _Atomic unsigned long pulse;
    _Atomic bool full;
    TwinTest *is_twin;
    pthread_mutex_t lock;
    GPtrArray *waiters;
    size_t bytes;
    GStringChunk *names; /* each topic and tag once */
};

Transcript *transcript_new(TwinTest *is_twin)
{
    Transcript *transcript = g_new(Transcript, 1);
    *transcript = (Transcript){.is_twin = is_twin,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .waiters = g_ptr_array_new(),
                               .names = g_string_chunk_new(4096)};
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    for (size_t seq = 0; seq < transcript->length; seq++)
        g_free(transcript_at(transcript, seq)->raw);
    for (size_t i = 0; i < G_N_ELEMENTS(transcript->blocks); i++)
        g_free(transcript->blocks[i]);
    g_string_chunk_free(transcript->names);
    g_ptr_array_unref(transcript->waiters);
    g_free(transcript);
}

json_t *entry_parse(const Entry *entry)
{
    return read_leniently(entry->raw, entry->size, &(Reading){0});
}

bool entry_mentions(const Entry *entry, const char *token)
{
    entry = entry->cause ?: entry;
    return memmem(entry->raw, entry->size, token, strlen(token)) != NULL;
}

const char *entry_kind_name(EntryKind kind)
{
    return (const char *[]){"bus", "call", "value", "log", "link", "socket", "race"}[kind];
}

/* Under the lock. */
static const Entry *store(Transcript *transcript, Entry made)
{
    made.seq = transcript->length;
    made.at = clock_now();
    made.type = g_string_chunk_insert_const(transcript->names, made.type);
    made.tag = made.tag ? g_string_chunk_insert_const(transcript->names, made.tag) : NULL;
    Entry **block = &transcript->blocks[made.seq / BLOCK_ENTRIES];
    if (!*block)
        *block = g_new(Entry, BLOCK_ENTRIES);
    Entry *entry = &(*block)[made.seq % BLOCK_ENTRIES];
    *entry = made;
    transcript->length++;
    transcript->bytes += made.size;
    transcript->full = transcript->bytes > TRANSCRIPT_MAX_BYTES || made.seq + 1 >= TRANSCRIPT_MAX_ENTRIES;
    return entry;
}

/* Under the lock. With no entry, all are woken. */
static void wake_waiters(Transcript *transcript, const Entry *entry)
{
    transcript->pulse++;
    for (guint i = 0; i < transcript->waiters->len; i++) {
        Waiter *waiter = transcript->waiters->pdata[i];
        if (!entry || (waiter->heeds && waiter->heeds(entry, waiter->data)))
            pthread_cond_signal(&waiter->woken);
    }
}

/* Takes `made.raw`. */
static const Entry *add_entry(Transcript *transcript, Entry made, const json_t *frame)
{
    made.type = json_text_at(frame, "type") ?: "";
    made.tag = made.cause ? made.cause->tag : json_text_at(frame, "context." TAG_KEY);
    made.probe = json_at(frame, "context." PROBE_KEY) != NULL;
    made.parked = made.kind == ENTRY_CALL && json_is_true(json_at(frame, "parked"));
    made.twin =
        made.kind == ENTRY_BUS && transcript->is_twin && transcript->is_twin(transcript, &made, frame);
    pthread_mutex_lock(&transcript->lock);
    const Entry *entry = transcript->full ? NULL : store(transcript, made);
    wake_waiters(transcript, transcript->full ? NULL : entry);
    pthread_mutex_unlock(&transcript->lock);
    if (!entry)
        g_free(made.raw);
    return entry;
}

const Entry *transcript_append(Transcript *transcript, EntryKind kind, const char *sender, const char *raw,
                               size_t size, const Entry *cause)
{
    if (transcript->full)
        return NULL;
    Reading reading;
    json_auto_t *frame = read_leniently(raw, size, &reading);
    Entry entry = {.kind = kind, .sender = sender, .raw = g_malloc(size + 1), .size = size, .cause = cause};
    *(char *)mempcpy(entry.raw, raw, size) = '\0';
    entry.strict = reading != READING_NOT_JSON;
    return add_entry(transcript, entry, frame);
}

const Entry *transcript_note(Transcript *transcript, EntryKind kind, const char *sender, const char *type,
                             json_t *data, const Entry *cause)
{
    json_auto_t *note = json_pack("{s:s, s:o*}", "type", type, "data", data);
    Entry entry = {.kind = kind, .sender = sender, .raw = json_line(note), .strict = true, .cause = cause};
    entry.size = strlen(entry.raw);
    return add_entry(transcript, entry, note);
}

size_t transcript_length(Transcript *transcript)
{
    return transcript->length;
}

const Entry *transcript_at(Transcript *transcript, size_t seq)
{
    return seq < transcript->length ? &transcript->blocks[seq / BLOCK_ENTRIES][seq % BLOCK_ENTRIES] : NULL;
}

bool transcript_full(Transcript *transcript)
{
    return transcript->full;
}

unsigned long transcript_pulse(Transcript *transcript)
{
    return transcript->pulse;
}

void transcript_wait(Transcript *transcript, unsigned long pulse, EntryFilter *heeds, void *data,
                     double deadline)
{
    Waiter waiter = {heeds, data, PTHREAD_COND_INITIALIZER};
    deadline = clock_in_real_time(deadline);
    struct timespec until = {(time_t)deadline, (long)((deadline - floor(deadline)) * 1e9)};
    pthread_mutex_lock(&transcript->lock);
    if (transcript->pulse == pulse) {
        g_ptr_array_add(transcript->waiters, &waiter);
        pthread_cond_clockwait(&waiter.woken, &transcript->lock, CLOCK_MONOTONIC, &until);
        g_ptr_array_remove_fast(transcript->waiters, &waiter);
    }
    pthread_mutex_unlock(&transcript->lock);
    pthread_cond_destroy(&waiter.woken);
}

void transcript_wake(Transcript *transcript)
{
    pthread_mutex_lock(&transcript->lock);
    wake_waiters(transcript, NULL);
    pthread_mutex_unlock(&transcript->lock);
}

void transcript_write(Transcript *transcript, FILE *file, EntryVisitor *visit, void *data)
{
    const Entry *first = transcript_at(transcript, 0), *entry;
    for (size_t seq = 0; (entry = transcript_at(transcript, seq)); seq++) {
        if (entry->kind == ENTRY_LOG || entry->probe)
            continue;
        Reading reading;
        json_auto_t *frame = read_leniently(entry->raw, entry->size, &reading);

        json_auto_t *shown = reading == READING_EXACT ? json_incref(frame) : json_text(entry->raw);
        json_auto_t *line =
            json_pack("{s:I, s:f, s:s, s:s, s:O}", "seq", (json_int_t)seq, "at",
                      round((entry->at - first->at) * 1e4) / 1e4, "kind", entry_kind_name(entry->kind),
                      "sender", entry->sender, reading == READING_EXACT ? "frame" : "text", shown);
        if (visit)
            visit(entry, frame, line, data);
        g_autofree char *text = json_exact_line(line);
        fprintf(file, "%s\n", text);
    }
}
