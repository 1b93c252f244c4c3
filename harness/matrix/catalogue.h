/* The clauses of the specs: the rows of the matrix. A catalogue, and a selection from it, is a JSON array of
 * rows. A row is a clause of specs/SPEC.json, plus "source": {"spec", "title", "document", "commit"}, and, if
 * a document stands behind it, "link": the address of its section upstream, at the catalogued commit. */
#pragma once

#include "base/json.h"

/* The rows that no spec demands, in files of the same form. */
#define PRACTICE_FOLDER "specs/practice"

#define SPECS_UPSTREAM "https://github.com/OpenVoiceOS/architecture"

/* The catalogue that is compiled in: specs by name, clauses in their document's order. */
json_t *catalogue_load(GError **error);

/* Validates the text of one spec's file, and appends its rows. */
bool catalogue_add(json_t *catalogue, const char *path, const char *text, GError **error);

/* "9.5", from SPEC/9.5/slug. The caller frees it. */
char *clause_section(const char *id);

/* The address upstream of the document of a row's "source", or NULL. Where the commit is not known, it is
 * that of the default branch. The caller frees it. */
char *document_link(const json_t *source);

/* Whether it is about somebody's package, and so no row of a stack's own matrix. */
bool row_needs_subject(const json_t *row);
void rows_drop_those_for_subjects(json_t *rows);

/* Borrowed. The row with this id, in any letter case, or NULL. It works on the rows of results too. */
json_t *catalogue_find(const json_t *rows, const char *id);

/* Whether the selector is a prefix of the id, in any letter case, that ends at a `/`, a `.` or the end. */
bool selector_matches(const char *selector, const char *id);

/* Whether any does; true if there is none. */
bool selectors_match(const char *const *selectors, const char *id);

/* A new array of the rows that any selector selects, in their order; all of them if there is no selector.
 * A selector that selects nothing is bad input. It works on the rows of results too. */
json_t *catalogue_select(const json_t *rows, const char *const *selectors, GError **error);
