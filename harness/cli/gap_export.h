/* A known gap as an issue for its package's tracker. */
#pragma once

#include "base/json.h"

/* Markdown, whose first line is the title; the caller frees it. The evidence is from the results at `path`,
 * and it is bad input if they do not show the gap. A race needs none. */
char *gap_export(const json_t *gap, const char *path, GError **error);
