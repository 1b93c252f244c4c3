/* Known gaps: the diagnosed faults of the stack, and the findings that each explains. */
#pragma once

#include "base/json.h"

#define GAPS_FOLDER "specs/gaps"

typedef struct Gaps Gaps;

/* GAPS_FOLDER if the current folder has one with a gap file in it, else NULL. */
const char *gaps_local_folder(void);

/* From `folder`; if that is NULL, from the local one, else the gaps that are compiled in. */
Gaps *gaps_load(const char *folder, GError **error);

/* For a run: whatever gaps the user has chosen, it must still know the races. */
bool gaps_add_built_in_races(Gaps *gaps, GError **error);

/* A new array of {"gap", "module", "function", "error", perhaps "logged"}: where each known race raises, on
 * any version. */
json_t *gaps_race_sites(const Gaps *gaps);

extern const char *const gap_kinds[],
    *const gap_impacts[]; /* each ends in NULL; the gravest impact is first */

/* What describes a gap, in the order of its file. */
#define GAP_DESCRIPTION \
    "kind", "impact", "package", "versions", "bridge", "summary", "noticed", "cause", "link"

Gaps *gaps_new(void);
void gaps_free(Gaps *gaps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gaps, gaps_free)

/* Validates the text of one gap file, and adds its gaps. */
bool gaps_add(Gaps *gaps, const char *path, const char *text, GError **error);

/* Adds a gap that is known to be valid, and shares it. */
void gaps_insert(Gaps *gaps, const char *file_name, json_t *gap);

/* Takes an entry out of a gap's "findings" or "blocks". True if that was its last, and the gap is gone too.
 */
bool gaps_remove_entry(Gaps *gaps, json_t *gap, const json_t *entry);

/* Borrowed. {FILE NAME: [gap...]}, by name. */
json_t *gaps_files(const Gaps *gaps);

/* Borrowed. {ID: gap} */
json_t *gaps_by_id(const Gaps *gaps);

/* Borrowed, or NULL. */
json_t *gaps_find(const Gaps *gaps, const char *id);

/* Borrowed. What the gaps said of a clause when they were loaded: [{"gap": gap, "list": "findings" or
 * "blocks", "entry": the entry in that list}], or NULL. */
json_t *gaps_naming(const Gaps *gaps, const char *clause);

/* A draft has no cause yet, and explains nothing. */
bool gap_is_draft(const json_t *gap);
bool gap_is_race(const json_t *gap); /* and no draft */

/* Borrowed. The version of the gap's package among these pins, or NULL. */
const char *gap_version_in(const json_t *gap, const json_t *pins);

bool gap_covers_mode(const json_t *gap, const char *bridge);

/* Whether a gap holds for these pins ({NAME: {"version"}}) and this bridge mode. A draft never does. */
bool gap_applies(const json_t *gap, const json_t *pins, const char *bridge);

/* Whether it would apply, but that the pins have a later version than it was last seen on. */
bool gap_is_carried(const json_t *gap, const json_t *pins, const char *bridge);

/* Checks one gap's fields. The message names the field, but not the file. */
bool gap_check(const json_t *gap, GError **error);
