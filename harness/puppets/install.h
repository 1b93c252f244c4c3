#pragma once

#include "base/json.h"

/* Writes the puppets' modules into a folder for PYTHONPATH, with a distribution that declares `entry_points`:
 * {"opm.pipeline": {"first": "conform_core:Pipeline"}}. A key may name several groups, parted by spaces, and
 * a null leaves a puppet out. */
bool puppets_install(const char *folder, const json_t *entry_points, GError **error);
