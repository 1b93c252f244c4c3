/* One spec as the project records it: its catalogue file, and the outline of its document. */
#pragma once

#include "base/json.h"
#include "specs/document.h"

#define SPECS_FOLDER "specs"

typedef struct {
    char *path;    /* specs/SPEC.json */
    json_t *file;  /* its contents */
    GStrv outline; /* the fingerprint of every sentence, in order, when the document was last accepted */
} Spec;

/* Whether ./specs holds a catalogue, which then wins over the one that is compiled in. */
bool specs_are_local(void);

/* The specs with these names, in any letter case; all if there is no name. The array owns its Specs. */
GPtrArray *specs_load(const char *const *names, GError **error);

/* `outline` may be NULL. */
Spec *spec_parse(const char *path, const char *text, const char *outline, GError **error);
void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

/* Borrowed. */
const char *spec_name(const Spec *spec);
json_t *spec_rows(const Spec *spec);

/* A new reference: {FINGERPRINT: [each row, or entry of "informative", that claims it]}. */
json_t *spec_claims(const Spec *spec);

/* Borrowed. A row's id, or "informative". */
const char *claimant_name(const json_t *claimant);

/* Writes the catalogue file, one row a line. */
bool spec_save(const Spec *spec, GError **error);
bool spec_save_outline(const Spec *spec, const Document *document, GError **error);
