/* Somebody's package, judged in the place of the stack's own plugins. */
#pragma once

#include "judge/registry.h"
#include "matrix/record.h"
#include "pins/environment.h"

/* The package's plugins: [{"package", "name", "group", "target", "module"}], perhaps none. `package` is
 * normalised. */
json_t *subject_plugins(const Environment *environment, const char *package, GError **error);

/* Whether the case runs for this plugin. */
bool subject_case_applies(const CaseInfo *info, const json_t *plugin);

/* The suites of a clause that have a case for any of the plugins. The caller frees the array. */
GPtrArray *subject_suites(const char *clause, const json_t *plugins);

/* Names a case's record after the plugin, and notes which of the stack's cases it stood in for. */
void subject_label_record(Record *record, const CaseInfo *info, const json_t *plugin);
