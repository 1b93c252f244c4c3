/* One row in two runs. */
#pragma once

#include "base/json.h"

typedef struct {
    const json_t *before, *after; /* either may be NULL */
    bool both_modes;              /* the bridge mode is part of a case's name */
    const char *race;             /* NULL, or how a known race that struck it has become commoner */
} RowPair;

/* Adds a change to each list of the comparison that the row belongs in. */
void compare_row(json_t *comparison, RowPair rows);

/* How far a row or a case got, whatever the gaps say: "judged", "gone", or else a verdict. */
const char *reach_of(const json_t *item);
