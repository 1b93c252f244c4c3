#include "specs/drift.h"

#include <string.h>

struct Drift {
    const char *const *outline;
    const Document *document;
    unsigned length;
    Fate *fates; /* by place in the outline; a survivor is its own heir */
    bool *taken; /* by place in the document: it is the heir of an old sentence with the same words */
};

static const char *fingerprint_at(const Drift *drift, unsigned place)
{
    const Sentence *sentence = drift->document->sentences->pdata[place];
    return sentence->fingerprint;
}

static void pair(Drift *drift, unsigned old, unsigned place)
{
    drift->fates[old] = (Fate){FATE_SAME_WORDS, place, 1};
    drift->taken[place] = true;
}

static bool same_words_and_section(const char *a, const char *b)
{
    return fingerprint_same_words(a, b) && fingerprint_same_section(a, b);
}

static bool identical(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static void pair_where(Drift *drift, bool (*alike)(const char *, const char *))
{
    for (unsigned old = 0; old < drift->length; old++)
        for (unsigned place = 0; !drift->fates[old].count && place < drift->document->sentences->len; place++)
            if (!drift->taken[place] && alike(drift->outline[old], fingerprint_at(drift, place)))
                pair(drift, old, place);
}

static bool is_new(const Drift *drift, unsigned place)
{
    return place < drift->document->sentences->len && !drift->taken[place];
}

/* The outline's sentences from `start` up to `end` are lost, and their neighbours are not. */
static void pair_by_position(Drift *drift, unsigned start, unsigned end)
{
    unsigned first = start ? drift->fates[start - 1].first + 1 : 0, count = 0;
    while (is_new(drift, first + count))
        count++;
    unsigned next = end < drift->length ? drift->fates[end].first : drift->document->sentences->len;
    bool enclosed = next == first + count;
    for (unsigned old = start; old < end; old++) {
        if (count == end - start)
            drift->fates[old] =
                (Fate){count == 1 && enclosed ? FATE_REWORDED : FATE_LIKELY, first + old - start, 1};
        else
            drift->fates[old] = (Fate){count || !enclosed ? FATE_UNCLEAR : FATE_REMOVED, first, count};
    }
}

Drift *drift_new(const char *const *outline, const Document *document)
{
    Drift *drift = g_new(Drift, 1);
    unsigned length = g_strv_length((GStrv)outline);
    *drift = (Drift){outline, document, length, g_new0(Fate, length), g_new0(bool, document->sentences->len)};
    pair_where(drift, identical);
    pair_where(drift, same_words_and_section);
    pair_where(drift, fingerprint_same_words);
    for (unsigned start = 0, end = 0; start < length; start = ++end) {
        while (end < length && !drift->fates[end].count)
            end++;
        if (end > start)
            pair_by_position(drift, start, end);
    }
    return drift;
}

void drift_free(Drift *drift)
{
    g_free(drift->fates);
    g_free(drift->taken);
    g_free(drift);
}

Fate drift_fate(const Drift *drift, const char *fingerprint)
{
    for (unsigned old = 0; old < drift->length; old++)
        if (identical(drift->outline[old], fingerprint))
            return drift->fates[old];
    return (Fate){FATE_UNKNOWN, 0, 0};
}
