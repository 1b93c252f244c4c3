/* Golden utterances, in ovoscope's files. A row is {"utterance", "lang", "skill_id", "intent" (null: nothing
 * of the skill's may match), "drafted", "file", "line"}. Rows that need a person are left out. */
#pragma once

#include "base/json.h"

/* The rows of files or globs, each of which must name some file. */
json_t *golden_read(const char *const *patterns, GError **error);

/* Those that a checkout keeps in the usual place; perhaps none. */
json_t *golden_of_checkout(const char *folder, GError **error);

/* A new "pt-BR" from "pt_br"; NULL if it is no language tag. */
char *language_tag(const char *spelt);
