/* pins.lock: a fully pinned requirements file. */
#pragma once

#include "pins/requirement.h"

#define LOCK_FILE "pins.lock"
#define LOCK_HEADER "# Written by `ovos-conform lock`.\n"

typedef struct {
    char *path;           /* where it was read from, for messages */
    GPtrArray *entries;   /* of Requirement, by name; a name repeats only under different markers */
    GPtrArray *overrides; /* of strings: requirements that replace what the packages ask for */
    char *channel;        /* the release channel that it was resolved from, or NULL */
} Lock;

Lock *lock_new(const char *path);
Lock *lock_copy(const Lock *lock);
void lock_free(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_free)

/* `path` NULL: ./pins.lock if there is one, else the lock that is compiled in. */
Lock *lock_load(const char *path, GError **error);
Lock *lock_parse(const char *text, const char *path, GError **error);

char *lock_text(const Lock *lock);

/* Writes the lock so that it can be replayed: commits that exist on no server (uncommitted edits, merges)
 * go into snapshots.git beside it. */
bool lock_save(const Lock *lock, const char *path, GError **error);

/* A copy that needs no folder of the user's: each pin of a local repository is a snapshot, in the cache. */
Lock *lock_detached(const Lock *lock, GError **error);

/* A hash of what the lock installs. Comments, spelling and the places of repositories do not count. */
char *lock_digest(const Lock *lock);

/* Borrowed: the last entry of a normalised name, or NULL. */
Requirement *lock_find(const Lock *lock, const char *name);

/* Takes the entry, and drops every other of its name. */
void lock_put(Lock *lock, Requirement *entry);
void lock_remove(Lock *lock, const char *name);

/* Replaces an earlier override of the same package. */
bool lock_add_override(Lock *lock, const char *override, GError **error);

/* Borrowed, or NULL. */
const char *lock_override_of(const Lock *lock, const char *name);

/* Whether the entry is a merge or an edited checkout, which has neither a history nor a ref to follow. */
bool lock_entry_is_snapshot(const Requirement *entry);
bool lock_entry_is_local(const Requirement *entry);
