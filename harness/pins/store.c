#include "pins/store.h"

#include "pins/cache.h"
#include "pins/text.h"

#include <ftw.h>
#include <git2/sys/odb_backend.h>
#include <string.h>

static git_repository *store;
static GHashTable *opened; /* path to git_repository */

/* A view of another repository's objects. Unlike an alternate, it never touches their files' times. */
typedef struct {
    git_odb_backend backend;
    git_odb *objects;
} View;

static int view_read(void **data, size_t *size, git_object_t *type, git_odb_backend *view, const git_oid *id)
{
    g_autoptr(git_odb_object) object = NULL;
    int result = git_odb_read(&object, ((View *)view)->objects, id);
    if (result < 0)
        return result;
    *size = git_odb_object_size(object);
    *type = git_odb_object_type(object);
    *data = git_odb_backend_data_alloc(view, *size + 1);
    if (!*data)
        return GIT_ERROR;
    memcpy(*data, git_odb_object_data(object), *size);
    ((char *)*data)[*size] = '\0';
    return 0;
}

static int view_exists(git_odb_backend *view, const git_oid *id)
{
    return git_odb_exists(((View *)view)->objects, id);
}

static void view_free(git_odb_backend *view)
{
    git_odb_free(((View *)view)->objects);
    g_free(view);
}

static int add_view(git_repository *repository)
{
    g_autoptr(git_odb) own = NULL;
    git_odb *objects;
    if (git_repository_odb(&own, store) < 0 || git_repository_odb(&objects, repository) < 0)
        return GIT_ERROR;
    View *view = g_new(View, 1);
    *view = (View){
        {.version = GIT_ODB_BACKEND_VERSION, .read = view_read, .exists = view_exists, .free = view_free},
        objects};
    return git_odb_add_alternate(own, &view->backend, 0);
}

static int remove_stale_lock(const char *path, G_GNUC_UNUSED const struct stat *status, int kind,
                             G_GNUC_UNUSED struct FTW *position)
{
    if (kind == FTW_F && g_str_has_suffix(path, ".lock"))
        unlink(path);
    return 0;
}

bool store_prepare_bare(const char *path, GError **error)
{
    nftw(path, remove_stale_lock, 16, FTW_PHYS);
    g_autoptr(git_repository) repository = NULL;
    git_repository_init_options options = {.version = GIT_REPOSITORY_INIT_OPTIONS_VERSION,
                                           .flags = GIT_REPOSITORY_INIT_BARE | GIT_REPOSITORY_INIT_MKPATH};
    return git_repository_open_bare(&repository, path) == 0 ||
           libgit_ok(git_repository_init_ext(&repository, path, &options), "make", path, error);
}

git_repository *store_repository(GError **error)
{
    if (store)
        return store;
    git_libgit2_init();
    /* No hook or helper is ever run, so another user's checkout (in a container, say) is safe to read. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    g_autofree char *path = cache_path("git/" STORE_SNAPSHOTS);
    g_auto(CacheGuard) guard = cache_guard(path, error);
    if (guard >= 0 && store_prepare_bare(path, error) &&
        libgit_ok(git_repository_open_bare(&store, path), "open", path, error))
        opened = g_hash_table_new(g_str_hash, g_str_equal);
    return store;
}

git_repository *store_open(const char *place, GError **error)
{
    if (!store_repository(error))
        return NULL;
    g_autofree char *path = g_filename_from_uri(place, NULL, NULL) ?: g_strdup(place);
    git_repository *repository = g_hash_table_lookup(opened, path);
    if (repository)
        return repository;
    if (git_repository_open_ext(&repository, path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) < 0) {
        if (strstr(libgit_message(), "refstorage"))
            fail_input(error,
                       "%s keeps its refs in a reftable, which this libgit2 cannot read; "
                       "`git refs migrate --ref-format=files` converts it",
                       path);
        else
            fail_input(error, "%s is no git repository: %s", path, libgit_message());
        return NULL;
    }
    g_hash_table_insert(opened, g_strdup(path), repository);
    return libgit_ok(add_view(repository), "read", path, error) ? repository : NULL;
}

static void list_repository(G_GNUC_UNUSED void *path, void *repository, void *list)
{
    g_ptr_array_add(list, repository);
}

GPtrArray *store_opened(void)
{
    GPtrArray *list = g_ptr_array_new();
    if (opened)
        g_hash_table_foreach(opened, list_repository, list);
    return list;
}

git_commit *store_commit(const char *commit, GError **error)
{
    git_oid id;
    git_commit *found = NULL;
    if (store_repository(error) && libgit_ok(git_oid_fromstr(&id, commit), "read the commit", commit, error))
        libgit_ok(git_commit_lookup(&found, store, &id), "read the commit", commit, error);
    return found;
}

char *store_tree_id(const char *commit, GError **error)
{
    g_autoptr(git_commit) found = store_commit(commit, error);
    return found ? libgit_id(git_commit_tree_id(found)) : NULL;
}

char *store_read(const char *commit, const char *path)
{
    g_autoptr(git_commit) found = store_commit(commit, NULL);
    g_autoptr(git_object) blob = NULL;
    if (!found || git_object_lookup_bypath(&blob, (git_object *)found, path, GIT_OBJECT_BLOB) < 0)
        return NULL;
    return g_strndup(git_blob_rawcontent((git_blob *)blob), git_blob_rawsize((git_blob *)blob));
}

bool store_export(const char *commit, const char *folder, GError **error)
{
    g_autoptr(git_commit) found = store_commit(commit, error);
    git_checkout_options options = {.version = GIT_CHECKOUT_OPTIONS_VERSION,
                                    .checkout_strategy = GIT_CHECKOUT_FORCE | GIT_CHECKOUT_DONT_UPDATE_INDEX,
                                    .disable_filters = 1,
                                    .target_directory = folder};
    return found && folder_make(folder, error) &&
           libgit_ok(git_checkout_tree(store, (git_object *)found, &options), "check out", commit, error);
}

char *store_make_commit(const git_oid *tree, const char *const *parents, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "tree %s\n", git_oid_tostr_s(tree));
    /* Walks of the history expect no commit to be older than its parents. */
    gint64 seconds = 0;
    for (; *parents; parents++) {
        g_autoptr(git_commit) parent = store_commit(*parents, error);
        if (!parent)
            return NULL;
        seconds = MAX(seconds, git_commit_time(parent) + 1);
        g_string_append_printf(text, "parent %s\n", *parents);
    }
    g_autofree char *person = g_strdup_printf("ovos-conform <> %" G_GINT64_FORMAT " +0000", seconds);
    g_string_append_printf(text, "author %s\ncommitter %s\n\nSnapshot\n", person, person);
    g_autoptr(git_odb) objects = NULL;
    git_oid id;
    bool made = store_repository(error) &&
                libgit_ok(git_repository_odb(&objects, store), "make", "a commit", error) &&
                libgit_ok(git_odb_write(&id, objects, text->str, text->len, GIT_OBJECT_COMMIT), "make",
                          "a commit", error);
    return made ? libgit_id(&id) : NULL;
}

char *store_snapshot(const char *commit, const char *version, char **url, GError **error)
{
    g_autoptr(git_commit) found = store_commit(commit, error);
    g_autofree char *snapshot =
        found ? store_make_commit(git_commit_tree_id(found), (const char *[]){NULL}, error) : NULL;
    g_autofree char *path = cache_path("git/" STORE_SNAPSHOTS);
    if (!snapshot || !store_keep(snapshot, version, path, error))
        return NULL;
    *url = file_url(path);
    return g_steal_pointer(&snapshot);
}

/* The ref is written after the objects, so it vouches for them. */
static char *snapshot_ref_file(const char *path, const char *commit)
{
    return g_strdup_printf("%s/refs/heads/snapshot-%s", path, commit);
}

bool store_kept(const char *path, const char *commit)
{
    g_autofree char *ref = snapshot_ref_file(path, commit);
    return g_file_test(ref, G_FILE_TEST_EXISTS);
}

char *store_noted_version(const char *commit)
{
    g_autoptr(GPtrArray) repositories = store_opened();
    g_ptr_array_add(repositories, store);
    char *version = NULL;
    EACH_OF (git_repository, repository, repositories) {
        g_autofree char *note = g_build_filename(git_repository_path(repository), "versions", commit, NULL);
        version = version ?: file_head(note, 256);
    }
    return version;
}

/* Tells git that the parents are missing on purpose. */
static bool mark_shallow(const char *path, const char *line, GError **error)
{
    g_autofree char *file = g_build_filename(path, "shallow", NULL), *earlier = NULL;
    g_file_get_contents(file, &earlier, NULL, NULL);
    g_autofree char *text = g_strconcat(earlier ?: "", line, NULL);
    return file_write_text(file, text, error);
}

bool store_keep(const char *commit, const char *version, const char *path, GError **error)
{
    if (store_kept(path, commit))
        return true;
    g_autofree char *note = g_build_filename(path, "versions", commit, NULL);
    g_autoptr(git_commit) found = store_commit(commit, error);
    g_auto(CacheGuard) guard = found ? cache_guard(path, error) : -1;
    g_autoptr(git_packbuilder) pack = NULL;
    g_autofree char *packs = g_build_filename(path, "objects/pack", NULL);
    g_autofree char *ref = snapshot_ref_file(path, commit);
    g_autofree char *line = g_strconcat(commit, "\n", NULL);
    return guard >= 0 && store_prepare_bare(path, error) &&
           libgit_ok(git_packbuilder_new(&pack, store), "write", path, error) &&
           libgit_ok(git_packbuilder_insert_commit(pack, git_commit_id(found)), "write", path, error) &&
           libgit_ok(git_packbuilder_write(pack, packs, 0, NULL, NULL), "write", path, error) &&
           (!git_commit_parentcount(found) || mark_shallow(path, line, error)) &&
           (!version || file_write_text(note, version, error)) && file_write_text(ref, line, error);
}
