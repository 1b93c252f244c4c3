/* Git pins as wheels, cached by tree id. */
#pragma once

#include "pins/requirement.h"
#include "pins/toolchain.h"

/* The line that makes uv install exactly this requirement, without hashes. A git pin is fetched and built
 * if need be, and learns its version. */
char *wheel_requirement(Requirement *entry, const Toolchain *tools, GError **error);

/* The normalised name of the project in a commit that the store holds. `label` names it in messages. */
char *wheel_project_name(const char *commit, const char *label, const Toolchain *tools, GError **error);
