/* Wheels that are built here, each in a sandbox of its own: of git pins, cached by tree id, and of releases
 * that have only a source archive. */
#pragma once

#include "pins/requirement.h"
#include "pins/toolchain.h"

#define WHEELS_FOLDER "wheels" /* in the cache */

/* The line that makes uv install exactly this requirement, without hashes. A git pin is fetched and built
 * if need be, and learns its version. */
char *wheel_requirement(Requirement *entry, const Toolchain *tools, GError **error);

/* The normalised name of the project in a commit that the store holds. `label` names it in messages. */
char *wheel_project_name(const char *commit, const char *label, const Toolchain *tools, GError **error);

/* The line that installs a release from the wheel that was built of its source archive. If there is none and
 * `build` is false, NULL with no error. */
char *wheel_of_release(const Requirement *entry, bool build, const Toolchain *tools, GError **error);

/* All that a resolver reads of the wheel at a file:// address that wheel_requirement gave, or NULL. */
char *wheel_needs(const char *address, const Toolchain *tools);
