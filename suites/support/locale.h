/* A locale folder, read by each implementation that a user meets: ovos-spec-tools as a library, and
 * ovos-workshop through what a real skill registers and speaks. They disagree, so each is a case. */
#pragma once

#include "support/suite.h"

#define LOADER_CASES \
    CASE("spec-tools", .needs = SKILLS, .packages = "ovos-spec-tools"), CASE("workshop", .needs = SKILLS)
extern const CaseInfo loaders[2];
bool loader_is_library(Case *t);

typedef struct {
    const char *skill;  /* its id */
    const char *folder; /* which holds its languages */
    Scope *sent;        /* what it has sent */
    bool legacy;        /* skills register on the legacy topics only */
} Locale;

/* `files` is {path: content}. A path is below the skill's locale/en-US/, or, if it starts with "skill/" or
 * "user/", below the skill's or the user's locale/. That a well-formed file of its own loads is a control. */
Locale *locale_of(Case *t, const char *files);

/* The same with the control in a skill of its own, for files that a loader may let spoil their neighbours. */
Locale *locale_beside_a_control(Case *t, const char *files);

/* The same with no control: NULL if the loader refuses the skill as a whole. */
Locale *try_locale(Case *t, const char *files);

/* What a file such as "greet.intent" loads as, sorted: its sample set, one rendering, or its slot names.
 * JSON null if the loader gives nothing for it. A skill shows a .blacklist or .required only through the
 * .intent of the same name, which the locale must have. A .prompt is its text, and for the library only. */
const json_t *loaded(Case *t, Locale *locale, const char *file);

/* The skill's registration of an intent, which may be missing. For the ovos-workshop case only. */
const Frame *registration_of(Case *t, Locale *locale, const char *intent);

/* One rendering of a dialog with these values (may be NULL); JSON null if nothing of it is spoken. */
const json_t *rendered(Case *t, Locale *locale, const char *dialog, const char *values);

/* Expects JSON null of one of those. `seen` stands for anything else, where that varies between runs. */
void expect_nothing(Case *t, const char *label, const json_t *value, const char *seen);
#define expect_nothing(t, ...) expect_nothing(HERE(t), __VA_ARGS__)

/* What ovos-spec-tools' linter says of a folder: [{"severity", "path", "message"}]. */
const json_t *lint_findings(Case *t, const char *folder);
