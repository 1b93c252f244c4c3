/* Brings a spec's rows up to date with a changed document. */
#pragma once

#include "specs/spec.h"

/* Moves the claims on lost sentences to their heirs, and corrects the levels of those rows, in `spec` only.
 * Appends a line to `out` for each change. Gives the number of lost sentences that a person must settle. */
unsigned spec_accept(Spec *spec, const Document *document, GString *out);
