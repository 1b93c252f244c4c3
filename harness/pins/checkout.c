#include "pins/checkout.h"

#include "pins/store.h"
#include "pins/untracked.h"

#include <git2/sys/repository.h>

#define MOST_NAMED 20

/* A handle of its own on the folder, whose new objects go to the store. Its index is never written. */
static int open_working_tree(git_repository **tree, const char *folder, bool checkout, git_repository *store)
{
    g_autoptr(git_odb) objects = NULL;
    int result = git_repository_open(tree, checkout ? folder : git_repository_path(store));
    if (result == 0 && !checkout) {
        result = git_repository_set_workdir(*tree, folder, 0);
        if (result == 0)
            result =
                git_ignore_add_rule(*tree, "__pycache__/\n*.egg-info/\n/build/\n/dist/\n/.venv/\n/venv/\n");
    }
    if (result == 0)
        result = git_repository_odb(&objects, store);
    return result < 0 ? result : git_repository_set_odb(*tree, objects);
}

typedef struct {
    const char *folder;
    git_index *index;
    GPtrArray *taken, *left;
} Sorting;

/* Gives 0 for a file to add. An untracked repository inside the checkout is offered as "folder/". */
static int sort_file(const char *path, G_GNUC_UNUSED const char *pattern, void *data)
{
    Sorting *sorting = data;
    if (git_index_find(NULL, sorting->index, path) == 0)
        return 0;
    if (g_str_has_suffix(path, "/") || untracked_is_output(sorting->folder, path))
        return 1;
    bool source = untracked_is_source(sorting->folder, path);
    g_ptr_array_add(source ? sorting->taken : sorting->left, g_utf8_make_valid(path, -1));
    return !source;
}

static void name_files(const Toolchain *tools, const char *folder, const char *what, const GPtrArray *paths)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(paths->len, MOST_NAMED); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (char *)paths->pdata[i]);
    if (paths->len > MOST_NAMED)
        g_string_append_printf(names, " and %u more", paths->len - MOST_NAMED);
    if (paths->len)
        toolchain_say(tools, "%s: %s: %s", folder, what, names->str);
}

static bool add_files(git_index *index, const char *folder, bool checkout, const Toolchain *tools,
                      GError **error)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) left = g_ptr_array_new_with_free_func(g_free);
    if (!libgit_ok(git_index_add_all(index, NULL, 0, sort_file, &(Sorting){folder, index, taken, left}),
                   "read", folder, error))
        return false;
    name_files(tools, folder, checkout ? "untracked, and taken as source" : "taken as source", taken);
    name_files(tools, folder, "untracked, and left out unless you `git add` them", left);
    return true;
}

char *checkout_commit(const char *folder, bool *edited, const Toolchain *tools, GError **error)
{
    g_autofree char *dot_git = g_build_filename(folder, ".git", NULL);
    bool checkout = g_file_test(dot_git, G_FILE_TEST_EXISTS);
    git_repository *store = store_repository(error);
    if (!store || (checkout && !store_open(folder, error)))
        return NULL;
    g_autoptr(git_repository) working = NULL;
    g_autoptr(git_index) index = NULL;
    git_oid tree, head;
    if (!libgit_ok(open_working_tree(&working, folder, checkout, store), "open", folder, error) ||
        !libgit_ok(git_repository_index(&index, working), "read the index of", folder, error) ||
        !add_files(index, folder, checkout, tools, error) ||
        !libgit_ok(git_index_write_tree(&tree, index), "take a snapshot of", folder, error))
        return NULL;

    g_autofree char *parent =
        checkout && git_reference_name_to_id(&head, working, "HEAD") == 0 ? libgit_id(&head) : NULL;
    g_autofree char *committed = parent ? store_tree_id(parent, NULL) : NULL;
    *edited = g_strcmp0(committed, git_oid_tostr_s(&tree)) != 0;
    return *edited ? store_make_commit(&tree, (const char *[]){parent, NULL}, error) : g_strdup(parent);
}
