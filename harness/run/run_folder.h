/* A run's private folder. It is removed when freed; one that a killed run left is removed by the next. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path;
    int lock;
} RunFolder;

/* OVOS puts its locks and caches in TMPDIR only if that is a tmpfs, and else in the machine's shared memory.
 * So a run that cannot mount its own (`isolated` is false) takes a folder of its own in there. */
RunFolder *run_folder_new(bool isolated, GError **error);
void run_folder_free(RunFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunFolder, run_folder_free)
