/* Puts a lock's packages into an environment. */
#pragma once

#include "pins/environment.h"

/* Makes the environment's folder anew; with `afresh`, from new downloads. The lock's git pins learn their
 * versions. */
bool install_lock(const Environment *environment, Lock *lock, bool afresh, const Toolchain *tools,
                  GError **error);

/* uv installs an inconsistent set without complaint. Only an override excuses a broken requirement. */
bool install_check(const Environment *environment, const Lock *lock, const Toolchain *tools, GError **error);

/* Of these packages, parted by spaces. */
void install_forget_downloads(const char *names, const Toolchain *tools);
