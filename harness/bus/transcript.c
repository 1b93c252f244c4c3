#include "bus/transcript.h"

#include "base/clock.h"
#include "base/skim.h"
#include "bus/renamed.h"

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

/* Only the pages that are used take memory. */
#define ENTRIES_SIZE (sizeof(Entry) * TRANSCRIPT_MAX_ENTRIES)

/* A client sends a twin right after its original, but on a busy stack hundreds of entries can come between
 * the two. The first limit counts all entries, the second those of the same sender and stimulus. */
#define TWIN_REACH 20000
#define TWIN_CANDIDATES 200

/* Each new entry is offered to dozens of these, so they lie side by side. */
typedef struct {
    Interest interest;
    pthread_cond_t *woken;
    bool signalled;
} Waiter;

#define EACH_WAITER(transcript, waiter)          \
    for (Waiter *waiter = (transcript)->waiters; \
         waiter < (transcript)->waiters + (transcript)->waiter_count; waiter++)

/* Cases read far more than anything writes, so reading takes no lock: `entries` never moves, and an entry is
 * in place before `length` counts it. */
struct Transcript {
    Entry *entries;
    _Atomic size_t length;
    _Atomic unsigned long pulse;
    _Atomic bool full;
    pthread_mutex_t lock;
    Waiter *waiters;
    size_t waiter_count;
    size_t bytes;
    GStringChunk *names; /* each topic and tag once */
};

Transcript *transcript_new(void)
{
    Transcript *transcript = g_new0(Transcript, 1);
    pthread_mutex_init(&transcript->lock, NULL);
    transcript->entries =
        mmap(NULL, ENTRIES_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (transcript->entries == MAP_FAILED)
        g_error("no memory for a transcript");
    transcript->waiters = g_new(Waiter, 1);
    transcript->names = g_string_chunk_new(4096);
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    for (size_t seq = 0; seq < transcript->length; seq++)
        g_free(transcript->entries[seq].raw);
    munmap(transcript->entries, ENTRIES_SIZE);
    g_string_chunk_free(transcript->names);
    g_free(transcript->waiters);
    pthread_mutex_destroy(&transcript->lock);
    g_free(transcript);
}

json_t *entry_parse(const Entry *entry)
{
    return skim(entry->raw, entry->size, NULL) ? excerpt_json((Excerpt){entry->raw, entry->size}, NULL)
                                               : NULL;
}

bool entry_mentions(const Entry *entry, const char *token)
{
    entry = entry->cause ?: entry;
    return memmem(entry->raw, entry->size, token, strlen(token)) != NULL;
}

const char *entry_kind_name(EntryKind kind)
{
    return (const char *[]){"bus", "call", "value", "log", "link", "socket"}[kind];
}

/* The frame before `later` that the entry's sender sent for the same stimulus, or NULL. */
static const Entry *sibling_before(Transcript *transcript, const Entry *entry, const Entry *later)
{
    size_t length = transcript->length;
    for (size_t seq = later ? later->seq : length; seq-- > 0 && length - seq <= TWIN_REACH;) {
        const Entry *earlier = &transcript->entries[seq];
        if (earlier->kind == ENTRY_BUS && earlier->tag == entry->tag && earlier->probe == entry->probe &&
            g_str_equal(earlier->sender, entry->sender))
            return earlier;
    }
    return NULL;
}

static Excerpt member_of(const Entry *entry, const char *key)
{
    Sought members[] = {{.key = key}, {0}};
    skim(entry->raw, entry->size, members);
    return members[0].value;
}

/* A client adds the mark last, so that the bytes alone mostly tell. */
static bool same_but_for_mark(Excerpt original, Excerpt marked, const char *mark)
{
    g_autofree char *ending = g_strdup_printf(", \"%s\": true}", mark);
    size_t shared = original.size - 1;
    if (original.start && marked.size > shared && memcmp(marked.start, original.start, shared) == 0 &&
        excerpt_is((Excerpt){marked.start + shared, marked.size - shared}, ending) &&
        !memmem(original.start, shared, mark, strlen(mark)) && !memchr(original.start, '\\', shared))
        return true;
    json_auto_t *wanted = excerpt_json(original, NULL), *context = excerpt_json(marked, NULL);
    json_object_del(context, mark);
    return json_same(wanted, context);
}

/* A mark alone proves nothing: an old client copies it into every frame that it derives from a twin. */
static bool is_marked_twin(Transcript *transcript, const Entry *entry, Excerpt context, const char *mark)
{
    const Entry *earlier = NULL;
    for (int i = 0; i < TWIN_CANDIDATES && (earlier = sibling_before(transcript, entry, earlier)); i++)
        if (!g_str_equal(earlier->type, entry->type) &&
            same_but_for_mark(member_of(earlier, "context"), context, mark))
            return true;
    return false;
}

/* Clients before 2.6.5 mark no twin: it is the next frame that its original's sender has for that stimulus.
 */
static bool is_unmarked_twin(Transcript *transcript, const Entry *entry)
{
    if (!is_legacy_name(entry->type) || g_str_equal(entry->sender, HARNESS_SENDER))
        return false;
    const Entry *earlier = sibling_before(transcript, entry, NULL);
    if (!earlier || g_strcmp0(legacy_name_of(earlier->type), entry->type) != 0)
        return false;
    json_auto_t *original = excerpt_json(member_of(earlier, "data"), NULL),
                *data = excerpt_json(member_of(entry, "data"), NULL);
    return json_same(original, data);
}

/* Python reads some frames that are not JSON, such as those with NaN, and acts on them. They must not slip
 * past a check for their topic's absence. */
static char *first_string_under(const char *key, const Entry *entry)
{
    g_autofree char *expression = g_strdup_printf("\"%s\"\\s*:\\s*\"([ !#-\\[\\]-~]*)\"", key);
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, entry->raw, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void set_names(Transcript *transcript, Entry *entry, const char *type, const char *tag)
{
    pthread_mutex_lock(&transcript->lock);
    entry->type = g_string_chunk_insert_const(transcript->names, type ?: "");
    entry->tag = entry->cause ? entry->cause->tag
                 : tag        ? g_string_chunk_insert_const(transcript->names, tag)
                              : NULL;
    pthread_mutex_unlock(&transcript->lock);
}

static void read_envelope(Transcript *transcript, Entry *entry)
{
    Sought context[] = {{.key = TAG_KEY},
                        {.key = PROBE_KEY},
                        {.key = "_namespace_compat_twin"},
                        {.key = "_intent_compat_twin"},
                        {0}};
    Sought frame[] = {{.key = "type"}, {.key = "context", .within = context}, {.key = "parked"}, {0}};
    entry->strict = skim(entry->raw, entry->size, frame);
    const Sought *tag = &context[0], *probe = &context[1], *mark = &context[context[2].value.start ? 2 : 3];
    g_autofree char *type_text =
                        entry->strict ? excerpt_text(frame[0].value) : first_string_under("type", entry),
                    *tag_text = entry->strict ? excerpt_text(tag->value) : first_string_under(TAG_KEY, entry);
    set_names(transcript, entry, type_text, tag_text);
    entry->parked = entry->kind == ENTRY_CALL && excerpt_is(frame[2].value, "true");
    entry->probe = probe->value.start != NULL;
    entry->twin = entry->kind == ENTRY_BUS &&
                  ((mark->value.start && is_marked_twin(transcript, entry, frame[1].value, mark->key)) ||
                   is_unmarked_twin(transcript, entry));
}

static void signal_waiter(Waiter *waiter)
{
    if (!waiter->signalled)
        pthread_cond_signal(waiter->woken);
    waiter->signalled = true;
}

static bool is_of_interest(const Interest *interest, const Entry *entry)
{
    if (!(interest->kinds & 1U << entry->kind))
        return false;
    if (interest->owner && entry->kind == ENTRY_BUS &&
        (entry->probe || (entry->tag && !g_str_has_prefix(entry->tag, interest->owner))))
        return false;
    return interest->heeds(entry, interest->data);
}

static Entry entry_new(EntryKind kind, const char *sender, const char *raw, size_t size, const Entry *cause)
{
    Entry entry = {.kind = kind, .sender = sender, .raw = g_malloc(size + 1), .size = size, .cause = cause};
    *(char *)mempcpy(entry.raw, raw, size) = '\0';
    return entry;
}

static const Entry *add_entry(Transcript *transcript, Entry made)
{
    pthread_mutex_lock(&transcript->lock);
    if (transcript->full) {
        pthread_mutex_unlock(&transcript->lock);
        g_free(made.raw);
        return NULL;
    }
    Entry *entry = &transcript->entries[transcript->length];
    *entry = made;
    entry->seq = transcript->length;
    entry->at = clock_now();
    transcript->length++;
    transcript->bytes += entry->size;
    transcript->full = transcript->bytes > TRANSCRIPT_MAX_BYTES || entry->seq + 1 >= TRANSCRIPT_MAX_ENTRIES;
    transcript->pulse++;
    EACH_WAITER (transcript, waiter)
        if (transcript->full || (!waiter->signalled && is_of_interest(&waiter->interest, entry)))
            signal_waiter(waiter);
    pthread_mutex_unlock(&transcript->lock);
    return entry;
}

const Entry *transcript_append(Transcript *transcript, EntryKind kind, const char *sender, const char *raw,
                               size_t size, const Entry *cause)
{
    if (transcript->full)
        return NULL;
    Entry entry = entry_new(kind, sender, raw, size, cause);
    read_envelope(transcript, &entry);
    return add_entry(transcript, entry);
}

const Entry *transcript_note(Transcript *transcript, EntryKind kind, const char *sender, const char *type,
                             json_t *data, const Entry *cause)
{
    json_auto_t *note = json_pack("{s:s, s:o*}", "type", type, "data", data);
    g_autofree char *line = json_line(note);
    Entry entry = entry_new(kind, sender, line, strlen(line), cause);
    set_names(transcript, &entry, type, NULL);
    entry.strict = true;
    return add_entry(transcript, entry);
}

size_t transcript_length(Transcript *transcript)
{
    return transcript->length;
}

const Entry *transcript_at(Transcript *transcript, size_t seq)
{
    return seq < transcript->length ? &transcript->entries[seq] : NULL;
}

bool transcript_full(Transcript *transcript)
{
    return transcript->full;
}

unsigned long transcript_pulse(Transcript *transcript)
{
    return transcript->pulse;
}

void transcript_wait(Transcript *transcript, unsigned long pulse, const Interest *interest, double deadline)
{
    pthread_cond_t woken;
    struct timespec until = {(time_t)deadline, (long)((deadline - floor(deadline)) * 1e9)};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&woken, &monotonic);

    pthread_mutex_lock(&transcript->lock);
    if (transcript->pulse == pulse) {
        transcript->waiters = g_renew(Waiter, transcript->waiters, transcript->waiter_count + 1);
        transcript->waiters[transcript->waiter_count++] = (Waiter){*interest, &woken, false};
        pthread_cond_timedwait(&woken, &transcript->lock, &until);
        EACH_WAITER (transcript, waiter)
            if (waiter->woken == &woken)
                *waiter = transcript->waiters[--transcript->waiter_count];
    }
    pthread_mutex_unlock(&transcript->lock);
    pthread_cond_destroy(&woken);
}

static void wake(Transcript *transcript, bool everyone, unsigned answered, const char *token)
{
    pthread_mutex_lock(&transcript->lock);
    transcript->pulse++;
    EACH_WAITER (transcript, waiter) {
        const Interest *interest = &waiter->interest;
        if (everyone || (interest->probe && interest->probe <= answered) ||
            (token && g_strcmp0(interest->token, token) == 0))
            signal_waiter(waiter);
    }
    pthread_mutex_unlock(&transcript->lock);
}

void transcript_wake(Transcript *transcript)
{
    wake(transcript, true, 0, NULL);
}

void transcript_wake_for_probe(Transcript *transcript, unsigned answered)
{
    wake(transcript, false, answered, NULL);
}

void transcript_wake_token(Transcript *transcript, const char *token)
{
    wake(transcript, false, 0, token);
}

void transcript_write(Transcript *transcript, FILE *file)
{
    const Entry *first = transcript_at(transcript, 0), *entry;
    for (size_t seq = 0; (entry = transcript_at(transcript, seq)); seq++) {
        if (entry->kind == ENTRY_LOG || entry->probe)
            continue;
        json_auto_t *text = entry->strict ? NULL : json_text(entry->raw);
        /* In strict JSON a line break is only ever white space. */
        g_autofree char *line = text ? json_line(text)
                                : strpbrk(entry->raw, "\r\n")
                                    ? g_strdelimit(g_strdup(entry->raw), "\r\n", ' ')
                                    : NULL;
        fprintf(file, "{\"seq\": %zu, \"at\": %.4f, \"kind\": \"%s\", \"sender\": \"%s\", \"%s\": %s}\n", seq,
                entry->at - first->at, entry_kind_name(entry->kind), entry->sender, text ? "text" : "frame",
                line ?: entry->raw);
    }
}
