#include "run/run_folder.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "ovos-conform-run-"

static int lock_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) != 0) {
        close(folder);
        return -1;
    }
    return folder;
}

static void remove_abandoned(const char *parent)
{
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    const char *name;
    while (folder && (name = g_dir_read_name(folder))) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        int lock = g_str_has_prefix(name, FOLDER_PREFIX) ? lock_folder(path) : -1;
        if (lock < 0)
            continue;
        /* A run fills its folder only once it holds the lock, so a new, empty one may be about to be locked.
         */
        struct stat status;
        if (fstat(lock, &status) == 0 && status.st_uid == geteuid() && time(NULL) - status.st_mtime > 2)
            tree_remove(path);
        close(lock);
    }
}

RunFolder *run_folder_new(bool isolated, GError **error)
{
    /* Not TMPDIR: a socket's path has 107 bytes, and OVOS splits some command lines at spaces. */
    const char *parent = isolated ? "/tmp" : "/dev/shm";
    remove_abandoned(parent);
    g_autoptr(RunFolder) folder = g_new(RunFolder, 1);
    *folder = (RunFolder){g_build_filename(parent, FOLDER_PREFIX "XXXXXX", NULL), -1};
    if (g_mkdtemp(folder->path))
        folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX) == 0)
        return g_steal_pointer(&folder);
    fail_trouble(error, "cannot make a folder in %s: %s", parent, g_strerror(errno));
    return NULL;
}

void run_folder_free(RunFolder *folder)
{
    if (folder->lock >= 0) {
        tree_remove(folder->path);
        close(folder->lock);
    }
    g_free(folder->path);
    g_free(folder);
}
