/* What a row owes to the document: the level of its sentences, and words of its own. */
#pragma once

#include "base/json.h"
#include "specs/document.h"

/* Upstream has dropped or reversed its rule, so it needs no sentence. */
bool row_is_superseded(const json_t *row);

/* The level that the row's sentences call for, where its own is too weak or too strong; else NULL. `claims`
 * is from spec_claims. A row that has lost a sentence is not assessed. */
const char *row_due_level(const json_t *row, const Document *document, const json_t *claims);

#define COPIED_WORDS 8

/* The set of every run of COPIED_WORDS words in the document. */
GHashTable *phrases_of(const Document *document);

/* The first such run that the text repeats, or NULL. Case and punctuation do not count. The caller frees it.
 */
char *phrases_find(GHashTable *phrases, const char *text);
