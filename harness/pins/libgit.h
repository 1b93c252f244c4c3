/* libgit2 in the harness's conventions. */
#pragma once

#include "base/each.h"
#include "base/error.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index_conflict_iterator, git_index_conflict_iterator_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb_object, git_odb_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_packbuilder, git_packbuilder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git_remote_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)

static inline const char *libgit_message(void)
{
    const git_error *last = git_error_last();
    return last ? last->message : "unknown error";
}

/* Turns a result of libgit2 into "cannot VERB OBJECT: why". */
static inline bool libgit_ok(int result, const char *verb, const char *object, GError **error)
{
    return result >= 0 || fail_trouble(error, "cannot %s %s: %s", verb, object, libgit_message());
}

static inline char *libgit_id(const git_oid *id)
{
    return g_strdup(git_oid_tostr_s(id));
}
