/* The orchestrator's manifest, as `ovos.intent.list` shows it.
 *
 * A listing is written "go en-us template default, go de-de keyword $session off", in any order: the name,
 * language, method and scope of each entry, and "off" if it is disabled. */
#pragma once

#include "support/matchers.h"

#define LIST "ovos.intent.list"
#define DESCRIBE "ovos.intent.describe"

/* The default session, for a case that runs alone. It brings a blacklist of its own, because adapt records a
 * disable in the stored one, where core would enforce it on behalf of every other engine. */
#define LOCAL_SESSION J({"session_id": "default", "blacklisted_intents": ["$skill2:unrelated"]})

/* Registers "SKILL:NAME" by the method of `topic`, with words of its own. `session_id` may be NULL. */
void register_any(Case *t, const char *topic, const char *intent, const char *lang, const char *session_id);

/* "$skill:go" by both methods, in en-US and de-DE; that it is listed is a control. */
void register_four_ways(Case *t);

/* Sends a query and gives its response, as a control. */
const Frame *query_manifest(Case *t, const char *topic, const char *filters);

/* An array of entries as a listing, in the array's order. The second sorts one, for `expect_text`. */
const char *listing_of(Case *t, const json_t *entries);
const char *sorted_listing(Case *t, const char *listing);

/* These list $skill's entries, or what `filters` selects. */
void given_entries(Case *t, const char *wanted);
void expect_entries(Case *t, const char *label, const char *wanted);
void expect_filtered(Case *t, const char *label, const char *filters, const char *wanted);

#define given_entries(t, ...) given_entries(HERE(t), __VA_ARGS__)
#define expect_entries(t, ...) expect_entries(HERE(t), __VA_ARGS__)
#define expect_filtered(t, ...) expect_filtered(HERE(t), __VA_ARGS__)
