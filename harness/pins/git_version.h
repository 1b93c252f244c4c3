/* Projects whose version, and perhaps list of files, comes from git: setuptools-scm and its like. */
#pragma once

#include "base/error.h"

/* What such a build reads from the history: the nearest tag (perhaps empty), followed by " later" unless the
 * commit itself has it. NULL for any other project. */
char *git_version_of(const char *commit);

/* Makes the exported `folder` of such a project a checkout that tells the same, with none of its history. */
bool git_version_furnish(const char *commit, const char *folder, GError **error);
