/* A root that holds only what was granted, each thing at its own path. */
#include "sandbox/private.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    char *path;
    int tree; /* a copy of the mounts there */
    bool folder, writable;
} Mount;

/* glibc wraps these calls only from 2.36, which would keep the wheel from Ubuntu 22.04 and RHEL 9. */
static int clone_tree(const char *path, unsigned flags)
{
    return (int)syscall(SYS_open_tree, AT_FDCWD, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | flags);
}

static bool set_attributes(int at, const char *path, unsigned flags, uint64_t attributes)
{
    struct mount_attr change = {.attr_set = attributes};
    return syscall(SYS_mount_setattr, at, path, flags, &change, sizeof change) == 0;
}

static bool move_tree(int tree, const char *path)
{
    return syscall(SYS_move_mount, tree, "", AT_FDCWD, path,
                   MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS) == 0;
}

static void mount_clear(void *data)
{
    g_free(((Mount *)data)->path);
    close(((Mount *)data)->tree);
}

static bool copy_mount(GArray *mounts, const char *path, bool writable)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    Mount copy = {g_strdup(path), clone_tree(path, AT_RECURSIVE), S_ISDIR(status.st_mode), writable};
    g_array_append_val(mounts, copy);
    return copy.tree >= 0 && set_attributes(copy.tree, "", AT_EMPTY_PATH | AT_RECURSIVE,
                                            MOUNT_ATTR_NOSUID | (writable ? 0 : MOUNT_ATTR_RDONLY));
}

/* Programs resolve links, so a path that passes through one is also put where it leads. */
static bool copy_mounts(GArray *mounts, const json_t *paths, bool writable)
{
    EACH_ITEM (item, paths) {
        const char *path = json_string_value(item);
        if (g_str_has_prefix(path, "/proc/"))
            continue;
        g_autofree char *real = realpath(path, NULL);
        if (!copy_mount(mounts, path, writable) ||
            (real && !g_str_equal(real, path) && !copy_mount(mounts, real, writable)))
            return false;
    }
    return true;
}

static int outer_first(const void *a, const void *b)
{
    return strcmp(((const Mount *)a)->path, ((const Mount *)b)->path);
}

static bool is_there(const Mount *copy)
{
    struct stat wanted, found;
    return fstat(copy->tree, &wanted) == 0 && stat(copy->path, &found) == 0 &&
           wanted.st_dev == found.st_dev && wanted.st_ino == found.st_ino;
}

static bool attach(const Mount *copy)
{
    struct stat status;
    /* A link in a folder that is open leads to the copy at its real path. */
    if (!copy->writable && (is_there(copy) || (lstat(copy->path, &status) == 0 && S_ISLNK(status.st_mode))))
        return true;
    g_autofree char *folder = copy->folder ? g_strdup(copy->path) : g_path_get_dirname(copy->path);
    g_mkdir_with_parents(folder, 0755);
    if (!copy->folder)
        mknod(copy->path, S_IFREG | 0644, 0);
    return move_tree(copy->tree, copy->path);
}

static bool enter_empty_root(void)
{
    return mount("tmpfs", "/tmp", "tmpfs", MS_NOSUID | MS_NODEV, "mode=0755") == 0 && chdir("/tmp") == 0 &&
           syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 && chdir("/") == 0;
}

static bool furnish_devices(void)
{
    return g_mkdir_with_parents("/dev/shm", 0755) == 0 &&
           mount("tmpfs", "/dev/shm", "tmpfs", MS_NOSUID | MS_NODEV, NULL) == 0 &&
           symlink("/proc/self/fd", "/dev/fd") == 0 && symlink("fd/0", "/dev/stdin") == 0 &&
           symlink("fd/1", "/dev/stdout") == 0 && symlink("fd/2", "/dev/stderr") == 0;
}

bool view_enter(const Grant *grant, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GArray) mounts = g_array_new(false, false, sizeof(Mount));
    g_array_set_clear_func(mounts, mount_clear);
    json_auto_t *readable = paths_with_system(grant->read);
    paths_add(readable, "/proc"); /* read-only, since root needs no capability to write /proc/sys */
    for (const char *const *device = harmless_devices; *device; device++)
        paths_add(readable, *device);
    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 || !copy_mounts(mounts, readable, false) ||
        !copy_mounts(mounts, grant->write, true) || !enter_empty_root() || !furnish_devices())
        return fail_trouble(error, "cannot make the sandbox's root: %s", g_strerror(errno));
    g_array_sort(mounts, outer_first);
    for (guint i = 0; i < mounts->len; i++)
        if (!attach(&g_array_index(mounts, Mount, i)))
            return fail_trouble(error, "cannot put %s into the sandbox: %s",
                                g_array_index(mounts, Mount, i).path, g_strerror(errno));
    g_mkdir_with_parents(here, 0755);
    return (set_attributes(AT_FDCWD, "/", 0, MOUNT_ATTR_RDONLY) && chdir(here) == 0) ||
           fail_trouble(error, "cannot close the sandbox's root: %s", g_strerror(errno));
}

char *grant_hold_folder(Means means, const char *folder, GError **error)
{
    /* From the top of a copy that is mounted nowhere, ".." leads nowhere. */
    int held = means.view ? clone_tree(folder, 0) : open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (held >= 0)
        return g_strdup_printf("/proc/self/fd/%d", held);
    fail_trouble(error, "cannot open %s: %s", folder, g_strerror(errno));
    return NULL;
}
