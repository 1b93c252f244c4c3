/* Somebody's package, judged in the place of the stack's own plugins. */
#pragma once

#include "judge/registry.h"
#include "matrix/record.h"
#include "pins/environment.h"

/* What the user asked for. All is borrowed. */
typedef struct {
    const json_t *packages;   /* {normalised name: its checkout's folder, or null} */
    const json_t *named;      /* those of them that are not just part of a fleet */
    const json_t *rejected;   /* NULL, or {name: why it could not be installed}, of a fleet */
    const char *const *langs; /* NULL: all that a skill ships */
    const json_t *golden;     /* NULL, or the rows of --golden */
} Subjects;

/* The packages' plugins: [{"package", "name", "group", "target", "module", "folder", "setup"}], perhaps none.
 * "setup" has the "config" and the "files" that its stack gains. run/skills.h adds to those that are skills.
 */
json_t *subject_plugins(const Environment *environment, const Subjects *subjects, GError **error);

/* A file of an installed package's metadata, such as RECORD; NULL if there is none. */
char *subject_metadata(const Environment *environment, const char *package, const char *file);

bool subject_is_skill(const json_t *plugin);

/* NULL if some suite judges one of its plugins. Else what it declares, and what we take. */
char *subject_unjudged(const char *package, const json_t *plugins);

/* Whether the case runs for this plugin. */
bool subject_case_applies(const CaseInfo *info, const json_t *plugin);

/* The suites of a clause that have a case for any of the plugins. The caller frees the array. */
GPtrArray *subject_suites(const char *clause, const json_t *plugins);

/* Takes a case's record, and its parts, into `records`, named after the plugin. */
void subject_fold_record(GPtrArray *records, Record *record, const CaseInfo *info, const json_t *plugin);
