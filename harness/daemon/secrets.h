/* The daemon's token, and the secrets in its environment. */
#pragma once

#include "base/error.h"

#define WEBHOOK_VARIABLE "OVOS_CONFORM_WEBHOOK"

/* Reads STATE/token, making it first if need be. Only its owner can read the file afterwards. */
char *token_load(const char *state, GError **error);

/* Whether an Authorization header carries the token. The time taken tells nothing about the token. */
bool token_matches(const char *token, const char *authorization);

/* Wipes the variables that look like credentials, from /proc/PID/environ too, so that no job finds them.
 * Gives the webhook's address, if one was set. Call it before any thread starts. */
char *secrets_withdraw(void);
