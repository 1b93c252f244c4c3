/* Where a row's section is on GitHub's rendering of its document. */
#pragma once

#include "specs/spec.h"

/* A new reference: the "anchors" of a spec's file. A key is the section of an id, or the whole id of a row
 * whose sentences all stand in other sections. */
json_t *spec_anchors(const Spec *spec, const Document *document);
