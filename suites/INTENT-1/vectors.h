/* Templates, and the samples that a loader must make of them. */
#pragma once

#include "support/locale.h"

/* A list of these ends in an empty one. `samples` NULL: the template is malformed, and must give nothing. */
typedef struct {
    const char *template, *samples;
} Vector;

/* Loads each template as the one line of an .intent file, beside `other_files` (may be NULL). */
void expect_vectors(Case *t, const Vector *vectors, const char *other_files);

/* Loads a template with no slots as a .voc, an .entity, a .blacklist and a .dialog, which speaks one sample.
 */
void expect_in_other_roles(Case *t, const char *template, const char *samples);
