/* The git objects that this process can see: those of every repository that it has opened, which are only
 * read, and the merges and snapshots that it makes, which go into the cache. Commits are named by their full
 * ids. For one thread only. */
#pragma once

#include "pins/libgit.h"

/* The name of a repository of commits that exist on no server. */
#define STORE_SNAPSHOTS "snapshots.git"

/* Borrowed: the repository through which all objects are read and written. */
git_repository *store_repository(GError **error);

/* Borrowed: the repository at a path or a file:// URL. Its objects are the store's from then on. */
git_repository *store_open(const char *place, GError **error);

/* A new array of the borrowed repositories that were opened. */
GPtrArray *store_opened(void);

/* Makes a bare repository, or mends one that a killed process left. Hold its cache_guard. */
bool store_prepare_bare(const char *path, GError **error);

git_commit *store_commit(const char *commit, GError **error);
char *store_tree_id(const char *commit, GError **error);

/* A file of the commit, or NULL. */
char *store_read(const char *commit, const char *path);

/* Writes the commit's files into a new folder. */
bool store_export(const char *commit, const char *folder, GError **error);

/* A commit whose id depends only on its tree and parents. `parents` ends in NULL. */
char *store_make_commit(const git_oid *tree, const char *const *parents, GError **error);

/* The commit's tree as a commit with no history, kept whole in the cache, whose URL goes to `url`. `version`
 * is as for store_keep. */
char *store_snapshot(const char *commit, const char *version, char **url, GError **error);

/* Copies a commit, without its history, into the bare repository at `path`, which is made if need be.
 * `version` is NULL, or what pins/git_version.h has read from that history. */
bool store_keep(const char *commit, const char *version, const char *path, GError **error);
bool store_kept(const char *path, const char *commit);
char *store_noted_version(const char *commit);
