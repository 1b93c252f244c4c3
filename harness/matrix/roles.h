/* Which packages play the role that a clause binds. */
#pragma once

#include "base/json.h"

/* A new array of the packages that one case of a row puts in that role. `row` is of the catalogue or of
 * results, and `cases` are the names of all its cases. A monitor's case hears them all, and so does NULL. */
json_t *role_players(const json_t *row, const char *name, const json_t *cases);
