/* Keeps stacks away from the machine and from each other. */
#pragma once

#include "base/error.h"

/* Moves this process, which must have no threads, into a user namespace with a network of loopback only, and
 * mounts a private tmpfs on `folder`. After a failure the process may be left half-way: exit it. */
bool isolation_enter(const char *folder, GError **error);

/* A run's private folder. It is removed when freed; one that a killed run left is removed by the next. */
typedef struct {
    char *path;
    int lock;
} RunFolder;

/* OVOS puts its locks and caches in TMPDIR only if that is a tmpfs, and else in the machine's shared memory.
 * So a run that cannot mount its own (`isolated` is false) takes a folder of its own in there. */
RunFolder *run_folder_new(bool isolated, GError **error);
void run_folder_free(RunFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunFolder, run_folder_free)
