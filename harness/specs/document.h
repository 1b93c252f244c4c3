/* A spec document as the sentences that rows can claim. A heading, a table row and a code block each count as
 * one. */
#pragma once

#include "base/error.h"
#include "specs/blocks.h"
#include "specs/fingerprint.h"
#include "specs/prose.h"

typedef struct {
    BlockKind kind;
    unsigned line; /* where its block starts */
    size_t start;  /* as a Block has it; it ends where the next one starts */
    char *section; /* "9.5"; "A" for an appendix; "0" before the first number */
    char *anchor;  /* GitHub's, for the heading of that section; "" before the first */
    char *text;
    char *lead_in;           /* of a list item, outermost first; else "" */
    char *sequel;            /* the table or code block that it introduces; else "" */
    unsigned own, inherited; /* sets of Keyword */
    bool only_leads_in;      /* its items say all that it says */
    char fingerprint[FINGERPRINT_LENGTH + 1];
} Sentence;

typedef struct {
    char *path, *markdown;
    GPtrArray *sentences; /* of Sentence, in order */
    GHashTable *by_fingerprint;
} Document;

Document *document_parse(const char *markdown, const char *path);
Document *document_read(const char *folder, const char *name, GError **error);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* Borrowed; NULL if there is none. */
const Sentence *document_find(const Document *document, const char *fingerprint);

/* "MUST", "SHOULD", or NULL for a sentence that needs no row. */
const char *sentence_level(const Sentence *sentence);

/* The text between its lead-in and its sequel. The caller frees it. */
char *sentence_in_full(const Sentence *sentence);
