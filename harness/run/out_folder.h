/* The folder that receives a run's reports, logs and transcripts. */
#pragma once

#include "base/error.h"

/* Gives a descriptor that keeps other runs out until it is closed, or -1. If it must wait, it says so. */
int out_folder_claim(const char *folder, void (*say)(const char *line, void *data), void *data,
                     GError **error);

/* Takes an earlier run's files out. */
bool out_folder_empty(const char *folder, GError **error);
