/* What became of the sentences that a document has lost since its outline was recorded. */
#pragma once

#include "specs/document.h"

typedef enum {
    FATE_UNKNOWN,    /* the outline does not hold the fingerprint */
    FATE_SAME_WORDS, /* in another section, or with another lead-in or sequel */
    FATE_REWORDED,   /* the one new sentence in its place */
    FATE_LIKELY,     /* it and its neighbours gave way to as many new ones, and are paired in order */
    FATE_UNCLEAR,    /* they gave way to more or fewer; the heirs are all the new ones */
    FATE_REMOVED,
} FateKind;

typedef struct {
    FateKind kind;
    unsigned first, count; /* its heirs, among the document's sentences */
} Fate;

typedef struct Drift Drift;

/* Both arguments must outlive it. */
Drift *drift_new(const char *const *outline, const Document *document);
void drift_free(Drift *drift);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drift, drift_free)

/* For a fingerprint that the document does not hold. */
Fate drift_fate(const Drift *drift, const char *fingerprint);
