/* A row's place in its spec: its link, and the sentences that --from gave it. A change of a comparison will
 * do for a row. Each function appends to `out`, and puts nothing for what the row lacks. */
#pragma once

#include "report/text.h"

/* Whole lines of plain text, indented by two spaces. */
void put_citation(GString *out, const json_t *row);

/* Markdown: the id as code, and a link if the row has one. */
void put_linked_id(GString *out, const json_t *row);

/* Markdown: the first sentence, as an item under an item of a list. It starts with a line break. */
void put_quote_item(GString *out, const json_t *row);
