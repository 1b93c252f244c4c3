/* A document's sentences, for the person who writes its rows. */
#pragma once

#include "specs/spec.h"

typedef struct {
    gboolean keywords_only, unclaimed_only, new_only;
    int width; /* of the text, in characters; 0 for all of it */
} ListingOptions;

/* Appends the sentences that the row claims, each with its place. */
void row_quote(const json_t *row, const Document *document, GString *out);

/* Appends a line for each sentence, in fields parted by tabs: section, level, fingerprint, text, claimants.
 */
void spec_list_sentences(const Spec *spec, const Document *document, const ListingOptions *options,
                         GString *out);
