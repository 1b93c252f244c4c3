/* What a job may ask for. Whatever it names, it runs. */
#pragma once

#include "base/json.h"
#include "daemon/settings.h"

/* The body of POST /api/jobs, checked without the network, as {"kind", "selectors", "pins"}. */
json_t *policy_read_request(const Settings *settings, const char *body, GError **error);

/* Checks a job's pins again, now finding the repositories that they name only by their package. */
bool policy_vet_pins(const Settings *settings, const json_t *pins, GError **error);

/* Whether a repository lies under the address of a host or an owner. */
bool policy_url_is_under(const char *url, const char *owner);
