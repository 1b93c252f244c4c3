/* The topics that the specs have renamed. */
#pragma once

#include <stdbool.h>

/* A static text, or NULL if this topic of the specs had no other name. */
const char *legacy_name_of(const char *topic);

bool is_legacy_name(const char *topic);

/* The other way; NULL if it is no legacy name. */
const char *spec_name_of(const char *legacy);
