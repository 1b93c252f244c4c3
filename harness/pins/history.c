#include "pins/history.h"

#include "pins/store.h"

bool history_contains(const char *commit, const char *ancestor)
{
    g_autoptr(git_commit) later = store_commit(commit, NULL);
    g_autoptr(git_commit) earlier = store_commit(ancestor, NULL);
    return later && earlier &&
           (g_str_equal(commit, ancestor) ||
            git_graph_descendant_of(git_commit_owner(later), git_commit_id(later), git_commit_id(earlier)) ==
                1);
}

static bool check_conflicts(git_index *index, GError **error)
{
    if (!git_index_has_conflicts(index))
        return true;
    g_autoptr(GString) files = g_string_new(NULL);
    g_autoptr(git_index_conflict_iterator) conflicts = NULL;
    const git_index_entry *ancestor, *ours, *theirs;
    if (git_index_conflict_iterator_new(&conflicts, index) == 0)
        while (git_index_conflict_next(&ancestor, &ours, &theirs, conflicts) == 0)
            g_string_append_printf(files, "\n    %s", (ours ?: theirs ?: ancestor)->path);
    return fail_trouble(error, "conflicts in%s", files->str);
}

char *history_merge(const char *ours, const char *theirs, GError **error)
{
    if (history_contains(ours, theirs))
        return g_strdup(ours);
    if (history_contains(theirs, ours))
        return g_strdup(theirs);
    g_autoptr(git_commit) left = store_commit(ours, error);
    g_autoptr(git_commit) right = left ? store_commit(theirs, error) : NULL;
    if (!right)
        return NULL;
    git_repository *store = git_commit_owner(left);
    git_oid base, tree;
    if (git_merge_base(&base, store, git_commit_id(left), git_commit_id(right)) < 0) {
        fail_trouble(error,
                     "they have no history in common; if this is a shallow clone, `git fetch --unshallow`");
        return NULL;
    }
    g_autoptr(git_index) index = NULL;
    if (!libgit_ok(git_merge_commits(&index, store, left, right, NULL), "merge", theirs, error) ||
        !check_conflicts(index, error) ||
        !libgit_ok(git_index_write_tree_to(&tree, index, store), "merge", theirs, error))
        return NULL;
    return store_make_commit(&tree, (const char *[]){ours, theirs, NULL}, error);
}

/* The first parent that leads to `goal`, or NULL. */
static char *parent_towards(const char *commit, const char *goal)
{
    g_autoptr(git_commit) found = store_commit(commit, NULL);
    unsigned count = found ? git_commit_parentcount(found) : 0;
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *parent = libgit_id(git_commit_parent_id(found, i));
        if (count == 1 || history_contains(parent, goal))
            return g_steal_pointer(&parent);
    }
    return NULL;
}

GPtrArray *history_between(const char *from, const char *to, GError **error)
{
    if (g_str_equal(from, to) || !history_contains(to, from)) {
        fail_input(error, "%.10s is not an ancestor of %.10s", from, to);
        return NULL;
    }
    GPtrArray *commits = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *commit = g_strdup(to);
    while (commit && !g_str_equal(commit, from)) {
        g_ptr_array_insert(commits, 0, commit);
        commit = parent_towards(commit, from);
    }
    return commits;
}

char *history_as_of(const char *commit, gint64 unix_seconds, GError **error)
{
    g_autoptr(git_commit) at = store_commit(commit, error);
    while (at && git_commit_time(at) >= unix_seconds) {
        git_commit *parent = NULL;
        if (git_commit_parent(&parent, at, 0) < 0)
            fail_input(error, "it has no commit that old");
        git_commit_free(at);
        at = parent;
    }
    return at ? libgit_id(git_commit_id(at)) : NULL;
}

char *history_subject(const char *commit)
{
    g_autoptr(git_commit) found = store_commit(commit, NULL);
    return g_utf8_make_valid(found ? git_commit_summary(found) ?: "" : "", -1);
}
