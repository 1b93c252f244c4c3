/* Values made to fit a pattern (base/pattern.h) or to contradict one, and edits that put them in place.
 * Arguments are borrowed; results are new references. NULL is an absent value. */
#pragma once

#include "base/json.h"

/* A value that is meant to match, and is as like `base` as it can be. The caller checks whether it does. */
json_t *pattern_example(const json_t *pattern, const json_t *base);

/* An edit is {"path": [KEY or INDEX...], "value": V}; with no "value" it removes. This gives an array of
 * edits, each of which changes one field of `value` so that the pattern no longer matches. */
json_t *pattern_contradictions(const json_t *pattern, const json_t *value);

/* An edited copy. Objects on the path are made if they are missing. */
json_t *json_edited(const json_t *value, const json_t *edit);

/* A new string in which the regular expression is likely to be found. */
char *regex_example(const char *regex);
