/* What --from adds to results: each row's sentences, and the documents for the page. */
#pragma once

#include "base/json.h"
#include "cli/documents.h"

#define QUOTES_OPTION(from)                                                                                \
    {                                                                                                      \
        "from", 0, 0, G_OPTION_ARG_FILENAME, from, "Quote these spec documents, and put them in the page", \
            DOCUMENTS_USAGE                                                                                \
    }

/* Reads the documents behind `rows`, those of the catalogue or of results, and so is called before a run. It
 * is bad input if there should be some and none can be read. It warns of the rest on stderr. A new reference,
 * for quotes_add. */
json_t *quotes_read(const char *from, const json_t *rows, GError **error);

/* Gives rows their "quote", and the results "documents", and "warnings" for what was not found. `quotes` may
 * be NULL. */
void quotes_add(const json_t *quotes, json_t *results);
