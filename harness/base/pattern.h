/* JSON patterns, which docs/suite-reference.md lists. A pattern matches by structure: key order never counts,
 * and 1 equals 1.0. A value of NULL is an absent one. Everything is borrowed. */
#pragma once

#include "base/json.h"

/* Refuses an unknown operator or a wrong operand, which would otherwise never match. */
bool pattern_validate(const json_t *pattern, GError **error);

bool pattern_matches(const json_t *pattern, const json_t *value);

/* NULL on a match. Otherwise a new string that names every field that differs, such as
 * `data.lang is "de-DE"; data.slots is missing`. */
char *pattern_differences(const json_t *pattern, const json_t *value);
