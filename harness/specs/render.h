/* A document for the page, as md4c reads it. It is a tree and not HTML, so that none of its text is ever
 * markup. A node is a string or [TAG, {attributes}, node...], with HTML's tags and one more: "claimed" is a
 * sentence that has "rows", or with "continued" a further cell of one. */
#pragma once

#include "base/json.h"
#include "specs/document.h"

/* A new reference. `claims` is {FINGERPRINT: [ID...]}. Links are resolved against the address `base`, and
 * keep their target only if that gives http or https. */
json_t *document_render(const Document *document, const json_t *claims, const char *base);
