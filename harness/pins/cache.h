/* Sharing the cache between runs, any of which may be killed. */
#pragma once

#include "base/files.h"

#include <unistd.h>

/* Declare it as `g_auto(CacheGuard) guard = cache_guard(...)`; negative on error. */
typedef int CacheGuard;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(CacheGuard, close, -1)

/* Waits until no other process guards this path. The guard ends with its holder. */
CacheGuard cache_guard(const char *path, GError **error);

/* Marks an entry as used now. */
void cache_touch(const char *path);

/* Removes the entries of one of the cache's folders that were neither made nor touched for two weeks. */
void cache_expire(const char *relative);

/* The path of a new, empty folder in the cache, which goes when it is freed. */
typedef char Scratch;
Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

bool scratch_write(const Scratch *scratch, const char *name, const char *text, GError **error);

/* The cache's FOLDER/HASH, where the hash is that of the key. */
char *cache_slot(const char *folder, const char *key);

/* The full path of a plain file whose path within the folder matches the glob, or NULL. It follows no link,
 * since a build may have planted one to a file of the user's. */
char *scratch_find(const char *folder, const char *glob);
