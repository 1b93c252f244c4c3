#include "pins/git_version.h"

#include "pins/store.h"

#include <string.h>

#define LATER " later"
#define TOOLS \
    "setuptools[-_]scm|use_scm_version|hatch-vcs|dynamic-versioning|git-versioning|versioneer|versioningit|source\\s*=\\s*.scm"

static bool takes_version_from_git(const char *commit)
{
    for (const char *const *name = (const char *const[]){"pyproject.toml", "setup.py", "setup.cfg", NULL};
         *name; name++) {
        g_autofree char *text = store_read(commit, *name);
        if (text && g_regex_match_simple(TOOLS, text, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

/* Its data is a table from a commit's id to a tag's name. */
static int note_tag(const char *ref, git_oid *id, void *tags)
{
    g_autoptr(git_object) object = NULL;
    g_autoptr(git_object) commit = NULL;
    if (strpbrk(ref, "0123456789") &&
        git_object_lookup(&object, store_repository(NULL), id, GIT_OBJECT_ANY) == 0 &&
        git_object_peel(&commit, object, GIT_OBJECT_COMMIT) == 0)
        g_hash_table_insert(tags, libgit_id(git_object_id(commit)), g_strdup(ref + strlen("refs/tags/")));
    return 0;
}

char *git_version_of(const char *commit)
{
    if (!takes_version_from_git(commit))
        return NULL;
    g_autoptr(GHashTable) tags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) repositories = store_opened();
    EACH_OF (git_repository, repository, repositories)
        git_tag_foreach(repository, note_tag, tags);
    g_autoptr(git_revwalk) walk = NULL;
    git_oid id;
    if (git_revwalk_new(&walk, store_repository(NULL)) == 0 && git_oid_fromstr(&id, commit) == 0 &&
        git_revwalk_push(walk, &id) == 0)
        for (bool first = true; git_revwalk_next(&id, walk) == 0; first = false)
            if (g_hash_table_contains(tags, git_oid_tostr_s(&id)))
                return g_strconcat(g_hash_table_lookup(tags, git_oid_tostr_s(&id)), first ? NULL : LATER,
                                   NULL);
    return store_noted_version(commit) ?: g_strdup("");
}

static int commit_all(git_repository *checkout, git_commit **commit)
{
    const git_signature author = {"ovos-conform", "ovos-conform", {0}};
    g_autoptr(git_commit) parent = g_steal_pointer(commit);
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_tree) tree = NULL;
    git_oid id;
    int result = git_repository_index(&index, checkout);
    result = result ?: git_index_add_all(index, NULL, GIT_INDEX_ADD_FORCE, NULL, NULL);
    result = result ?: git_index_write(index);
    result = result ?: git_index_write_tree(&id, index);
    result = result ?: git_tree_lookup(&tree, checkout, &id);
    result = result
                 ?: git_commit_create_v(&id, checkout, "HEAD", &author, &author, NULL, "Snapshot", tree,
                                        parent ? 1 : 0, parent);
    return result ?: git_commit_lookup(commit, checkout, &id);
}

bool git_version_furnish(const char *commit, const char *folder, GError **error)
{
    g_autofree char *version = git_version_of(commit);
    if (!version)
        return true;
    g_autofree char *tag = g_strndup(version, strcspn(version, " "));
    g_autoptr(git_repository) checkout = NULL;
    g_autoptr(git_commit) head = NULL;
    int result = git_repository_init(&checkout, folder, false) ?: commit_all(checkout, &head);
    if (result == 0 && *tag)
        result = git_tag_create_lightweight(&(git_oid){0}, checkout, tag, (git_object *)head, false);
    if (result == 0 && g_str_has_suffix(version, LATER))
        result = commit_all(checkout, &head);
    return libgit_ok(result, "make a checkout of", commit, error);
}
