/* JSON patterns. A pattern matches by structure: key order never counts, and 1 equals 1.0.
 *
 *   an object           has at least these members          an array      exactly these items, in order
 *   "@absent" "@any"    is not there; is there (null too)   "@empty"      absent, null, "", [] or {}
 *   "@string" "@text"   any string; a non-empty one         "@number" "@integer" "@boolean" "@array"
 * "@object"
 *   {"@exact": V}       equals V, with no further member    {"@not": P}   {"@either": [P...]}   {"@all":
 * [P...]}
 *   {"@has": P}         some item matches                   {"@each": P}  every item or member matches
 *   {"@first": P}       the first item matches              {"@unordered": [P...]}  these items, in any order
 *   {"@length": P}      the count of items or members       {"@between": [LOW, HIGH]}  inclusive
 *   {"@contains": "s"}  a string that holds s               {"@regex": "r"}  a string in which r is found
 *
 * A value of NULL is an absent one. Everything is borrowed. */
#pragma once

#include "base/json.h"

/* Refuses an unknown operator or a wrong operand, which would otherwise never match. */
bool pattern_validate(const json_t *pattern, GError **error);

bool pattern_matches(const json_t *pattern, const json_t *value);

/* NULL on a match. Otherwise a new string that names every field that differs, such as
 * `data.lang is "de-DE"; data.slots is missing`. */
char *pattern_differences(const json_t *pattern, const json_t *value);
