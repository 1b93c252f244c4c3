/* A mycroft.conf of the user's. */
#pragma once

#include "base/json.h"

/* As OVOS reads one: a line that starts with // or # is a comment, and the last of a repeated key counts. */
json_t *config_read(const char *path, GError **error);
