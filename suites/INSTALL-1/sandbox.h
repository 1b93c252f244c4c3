/* Stacks whose installers work on a throwaway environment and a folder of local wheels, and never on the
 * environment under test or a package index. Each case makes packages of its own, so cases run side by side.
 */
#pragma once

#include "support/suite.h"

/* allow_pip on, and off. They start no service themselves: a case's row names those. */
extern const Profile with_gate_open, with_gate_closed;

/* Each gives the name of a new package: one that can be installed, or one that is. `mark` tells a case's
 * apart. */
const char *offer_package(Case *t, const char *mark);
const char *plant_package(Case *t, const char *mark);

const char *package_state(Case *t, const char *package); /* "installed" or "absent" */
