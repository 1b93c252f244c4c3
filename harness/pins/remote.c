#include "pins/remote.h"

#include "pins/cache.h"
#include "pins/fetch.h"
#include "pins/store.h"
#include "pins/text.h"

#include <string.h>

static bool is_local(const Requirement *source)
{
    return g_str_has_prefix(source->url, "file://");
}

static char *commit_at(git_repository *repository, const char *prefix, const char *ref)
{
    g_autofree char *name = g_strconcat(prefix, ref, NULL);
    g_autoptr(git_object) object = NULL;
    g_autoptr(git_object) commit = NULL;
    if (git_revparse_single(&object, repository, name) < 0 ||
        git_object_peel(&commit, object, GIT_OBJECT_COMMIT) < 0)
        return NULL;
    return libgit_id(git_object_id(commit));
}

static bool fetch_or_make_do(const char *mirror, const Requirement *source, const char *extra,
                             const Toolchain *tools, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (fetch_into(mirror, source, extra, &failure))
        return true;
    git_repository *repository = tools->stale && failure->code == EXIT_TROUBLE && !text_is_commit(extra)
                                     ? store_open(mirror, NULL)
                                     : NULL;
    g_autofree char *known = repository ? commit_at(repository, "", extra ?: FETCH_DEFAULT_REF) : NULL;
    if (known)
        json_array_append_new(tools->stale,
                              json_sprintf("%s; taking it as it was last fetched", failure->message));
    else
        g_propagate_error(error, g_steal_pointer(&failure));
    return known;
}

/* Borrowed. `extra` is as for fetch_into. */
static git_repository *open_fresh(const Requirement *source, const char *extra, const Toolchain *tools,
                                  GError **error)
{
    if (is_local(source))
        return store_open(source->url, error);
    static GHashTable *fetched;
    if (!fetched)
        fetched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *mirror = cache_slot("git", source->url);
    g_autofree char *key = g_strjoin(" ", source->url, extra, NULL);
    if (!g_hash_table_contains(fetched, key)) {
        toolchain_say(tools, "Fetching %s", key);
        g_auto(CacheGuard) guard = store_repository(error) ? cache_guard(mirror, error) : -1;
        if (guard < 0 || !store_prepare_bare(mirror, error) ||
            !fetch_or_make_do(mirror, source, extra, tools, error))
            return NULL;
        g_hash_table_add(fetched, g_steal_pointer(&key));
        g_hash_table_add(fetched, g_strdup(source->url));
    }
    return store_open(mirror, error);
}

static char *fail_missing(const Requirement *source, const char *ref, GError **error)
{
    g_autofree char *pull = text_capture("^refs/pull/(\\d+)/head$", ref ?: "");
    if (pull)
        fail_input(error, "%s has no pull request #%s", source->url, pull);
    else if (ref)
        fail_input(error, "%s has no %s \"%s\"", source->url,
                   text_is_commit(ref) ? "commit" : "branch, tag or commit", ref);
    else
        fail_input(error, "%s has no default branch", source->url);
    return NULL;
}

char *remote_resolve(const Requirement *source, const char *ref, const Toolchain *tools, GError **error)
{
    if (g_strcmp0(ref, "HEAD") == 0)
        ref = NULL;
    bool full = ref && g_str_has_prefix(ref, "refs/");
    git_repository *repository = open_fresh(source, full ? ref : NULL, tools, error);
    if (!repository)
        return NULL;
    char *commit = commit_at(repository, "", ref ?: is_local(source) ? "HEAD" : FETCH_DEFAULT_REF);
    if (!commit && ref)
        commit = commit_at(repository, "refs/remotes/origin/", ref);
    /* GitHub hands out a commit by its full id, even one that was pushed away. Other servers may not. */
    if (!commit && text_is_commit(ref) && open_fresh(source, ref, tools, NULL))
        commit = commit_at(repository, "", ref);
    /* It may be on no branch but a pull request's. */
    if (!commit && ref && g_regex_match_simple("^[0-9a-f]{7,40}$", ref, 0, 0)) {
        if (!open_fresh(source, "refs/pull/*/head", tools, error))
            return NULL;
        commit = commit_at(repository, "", ref);
    }
    return commit ?: fail_missing(source, ref, error);
}

char *remote_trunk(const Requirement *source, char **branch, const Toolchain *tools, GError **error)
{
    /* In a clone, what was last fetched comes first: unpushed commits on its own dev are part of the change.
     */
    static const char *const in_clone[] = {"upstream/dev", "origin/dev",  "dev",           "upstream/HEAD",
                                           "origin/HEAD",  "origin/main", "origin/master", "main",
                                           "master",       NULL};
    static const char *const on_server[] = {"dev", NULL};
    git_repository *repository = open_fresh(source, NULL, tools, error);
    if (!repository)
        return NULL;
    for (const char *const *name = git_repository_is_bare(repository) ? on_server : in_clone; *name; name++) {
        char *commit = commit_at(repository, strchr(*name, '/') ? "refs/remotes/" : "refs/heads/", *name);
        if (commit) {
            *branch = g_strdup(*name);
            return commit;
        }
    }
    *branch = g_strdup("HEAD");
    return remote_resolve(source, NULL, tools, error);
}

bool remote_obtain(const Requirement *entry, const Toolchain *tools, GError **error)
{
    g_autofree char *mirror = cache_slot("git", entry->url);
    git_repository *repository = store_open(is_local(entry) ? entry->url : mirror, NULL);
    g_autofree char *commit = repository ? commit_at(repository, "", entry->revision) : NULL;
    /* A later run may have replaced the snapshots that a copied lock names. */
    if (!commit && is_local(entry) && store_repository(NULL))
        commit = commit_at(store_repository(NULL), "", entry->revision);
    if (!commit)
        commit = remote_resolve(entry, entry->revision, tools, error);
    return commit;
}
