/* Everything that one stack did, in the order seen. It only grows, any thread may use it, and it owns its
 * entries, which never change. Entries keep bytes and no parsed JSON, which would be five times the size. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Context keys of the harness's own: the stimulus that a frame derives from, and a readiness probe. */
#define TAG_KEY "conform_tag"
#define PROBE_KEY "conform_probe"

#define HARNESS_SENDER "harness"

/* Past either limit the transcript takes nothing more, and is `full`. */
#define TRANSCRIPT_MAX_ENTRIES 500000
#define TRANSCRIPT_MAX_BYTES ((size_t)256 << 20)

typedef enum {
    ENTRY_BUS,    /* a frame that the bus delivered */
    ENTRY_CALL,   /* a call to a puppet */
    ENTRY_VALUE,  /* what a puppet reported during a call */
    ENTRY_LOG,    /* a line of a service's output */
    ENTRY_LINK,   /* a connection opened or closed, or a call ended */
    ENTRY_SOCKET, /* a frame on a websocket other than the bus */
    ENTRY_RACE,   /* a known race struck in its sender; the type is the gap's id */
} EntryKind;

typedef struct Entry {
    size_t seq;
    double at;
    EntryKind kind;
    const char *sender; /* static or interned */
    char *raw;          /* followed by a NUL */
    size_t size;
    const char *type;          /* "" if it has none */
    const char *tag;           /* the value under TAG_KEY, or NULL */
    bool strict;               /* `raw` is JSON as RFC 8259 has it */
    bool twin;                 /* only a copy of a frame just before it */
    bool probe;                /* a readiness probe or its answer */
    bool parked;               /* a call that waits for any case */
    const struct Entry *cause; /* for a call's later entries, the one that opened it */
} Entry;

typedef struct Transcript Transcript;

/* Asked of each bus frame before it is added. */
typedef bool TwinTest(Transcript *transcript, const Entry *entry, const json_t *frame);

Transcript *transcript_new(TwinTest *is_twin); /* which may be NULL */
void transcript_free(Transcript *transcript);

/* Copies the bytes. NULL if the transcript is full. */
const Entry *transcript_append(Transcript *transcript, EntryKind kind, const char *sender, const char *raw,
                               size_t size, const Entry *cause);

/* Appends {"type": type, "data": data}, taking the reference to `data`. */
const Entry *transcript_note(Transcript *transcript, EntryKind kind, const char *sender, const char *type,
                             json_t *data, const Entry *cause);

size_t transcript_length(Transcript *transcript);
const Entry *transcript_at(Transcript *transcript, size_t seq); /* NULL past the end */
bool transcript_full(Transcript *transcript);

/* Called on the thread that appends, under the transcript's lock. */
typedef bool EntryFilter(const Entry *entry, void *data);

/* To wait without missing anything: read the pulse, look at the world, then wait with that pulse. The wait
 * ends at once if the pulse has moved; else at an entry that `heeds` (which may be NULL) takes, at a wake, or
 * at the deadline. */
unsigned long transcript_pulse(Transcript *transcript);
void transcript_wait(Transcript *transcript, unsigned long pulse, EntryFilter *heeds, void *data,
                     double deadline);
void transcript_wake(Transcript *transcript);

/* One JSON line per entry, but for log lines and probes. `visit`, if given, sees each of those, and its
 * value if it has one, and may add to its line. */
typedef void EntryVisitor(const Entry *entry, const json_t *frame, json_t *line, void *data);
void transcript_write(Transcript *transcript, FILE *file, EntryVisitor *visit, void *data);

/* A new reference, as bus/lenient.h reads the bytes; NULL if it cannot. */
json_t *entry_parse(const Entry *entry);
bool entry_mentions(const Entry *entry, const char *token);
const char *entry_kind_name(EntryKind kind);
