/* The tools that build a project, kept as an environment of their own, so that an edit needs no network. */
#pragma once

#include "pins/environment.h"

/* `pyproject` may be NULL. Gives NULL, with no error, if what it requires is not plain releases that install.
 */
Environment *builder_for(const char *pyproject, const Toolchain *tools);
