/* A locale folder, read by each implementation that a user meets: ovos-spec-tools as a library, and
 * ovos-workshop through what a real skill registers and speaks. They disagree, so each is a case. */
#pragma once

#include "support/suite.h"

extern const CaseInfo loaders[2];
bool loader_is_library(Case *t);

typedef struct Locale Locale;

/* `files` is {path: content}. A path is below the skill's locale/en-US/, or, if it starts with "skill/" or
 * "user/", below the skill's or the user's locale/. That a well-formed file of its own loads is a control. */
Locale *locale_of(Case *t, const char *files);

/* The same with the control in a skill of its own, for files that a loader may let spoil their neighbours. */
Locale *locale_beside_a_control(Case *t, const char *files);

/* The same with no control: NULL if the loader refuses the skill as a whole. */
Locale *try_locale(Case *t, const char *files);

/* The folder that holds the skill's languages. */
const char *locale_folder(const Locale *locale);

/* What a file such as "greet.intent" loads as, sorted: its sample set, one rendering, or its slot names.
 * JSON null if the loader gives nothing for it. A skill shows a .blacklist or .required only through the
 * .intent of the same name, which the locale must have. */
const json_t *loaded(Case *t, Locale *locale, const char *file);

/* The skill's registration of an intent, which may be missing. For the ovos-workshop case only. */
const Frame *registration_of(Case *t, Locale *locale, const char *intent);

/* The member of its data that holds the intent's blacklist, which the legacy payload names otherwise. */
const char *blacklist_field(const Frame *registration);

/* One rendering of a dialog with these values (may be NULL); JSON null if nothing of it is spoken. */
const json_t *rendered(Case *t, Locale *locale, const char *dialog, const char *values);

/* A list of these ends in an empty one. `samples` NULL: the template is malformed, and must give nothing. */
typedef struct {
    const char *template, *samples;
} Vector;

/* Loads each template as the one line of a file of this role, beside `other_files` (may be NULL). The
 * template is the label. */
void expect_vectors(Case *t, const char *role, const Vector *vectors, const char *other_files);

/* What ovos-spec-tools' linter says of a folder: [{"severity", "path", "message"}]. */
const json_t *lint_findings(Case *t, const char *folder);
