/* The kinds of plugin that are judged inside the real service that loads them. */
#pragma once

#include "support/suite.h"

typedef struct Visit Visit;

/* The row of a suite's table. */
typedef struct {
    CaseInfo info;
    const char *service;
    void (*put_to_work)(Case *t, Visit *visit);
    const char *method; /* whose call shows that it was put to work; NULL: any that is handed a message */
    /* A pattern for the account of that call, and the same in words. */
    const char *result, *result_in_words;
    const char *closers; /* it is shut down by the first of these methods that it has, parted by spaces */
} Kind;

/* The transformers come first, and of them those that are handed a context. */
enum {
    METADATA_TRANSFORMER,
    DIALOG_TRANSFORMER,
    TTS_TRANSFORMER,
    AUDIO_TRANSFORMER,
    TTS_PLUGIN,
    STT_PLUGIN,
    VAD_PLUGIN,
    WAKE_WORD_PLUGIN,
    AUDIO_BACKEND,
    VIDEO_BACKEND,
    WEB_BACKEND,
    PHAL_PLUGIN,
    TOOLBOX,
    KIND_COUNT
};

extern const Kind plugin_kinds[KIND_COUNT];

#define FOR_KINDS(first, last)                                                                              \
    .subject_only = true, .alone = true, .table = &plugin_kinds[first], .table_rows = (last) - (first) + 1, \
    .row_size = sizeof(Kind)
#define ANY_KIND FOR_KINDS(METADATA_TRANSFORMER, TOOLBOX)

#define JOURNAL "$home/subject.jsonl"

static inline bool kind_is(const Kind *kind, int which)
{
    return kind == &plugin_kinds[which];
}

static inline bool kind_is_transformer(const Kind *kind)
{
    return kind <= &plugin_kinds[AUDIO_TRANSFORMER];
}
