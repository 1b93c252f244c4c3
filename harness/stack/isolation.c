#include "stack/isolation.h"

#include "base/files.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sched.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "ovos-conform-run-"

static bool write_proc(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool written = file >= 0 && write(file, text, strlen(text)) >= 0;
    if (file >= 0)
        close(file);
    return written;
}

static bool raise_loopback(void)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool raised = ioctl(control, SIOCSIFFLAGS, &request) == 0;
    close(control);
    return raised;
}

/* The bus leaves Nagle's algorithm on, so each delayed ACK stalls it for 40 ms. This is only about speed, so
 * the kernel's answer is not read. */
static void acknowledge_at_once(void)
{
    typedef struct {
        struct rtattr header;
        uint32_t value;
    } Attribute;
    struct {
        struct nlmsghdr header;
        struct rtmsg route;
        Attribute destination, source, interface;
        struct rtattr metrics;
        Attribute quick_ack;
    } request = {
        {.nlmsg_len = sizeof request,
         .nlmsg_type = RTM_NEWROUTE,
         .nlmsg_flags = NLM_F_REQUEST | NLM_F_REPLACE},
        {.rtm_family = AF_INET,
         .rtm_dst_len = 32,
         .rtm_table = RT_TABLE_LOCAL,
         .rtm_protocol = RTPROT_KERNEL,
         .rtm_scope = RT_SCOPE_HOST,
         .rtm_type = RTN_LOCAL},
        {{sizeof(Attribute), RTA_DST}, htonl(INADDR_LOOPBACK)},
        {{sizeof(Attribute), RTA_PREFSRC}, htonl(INADDR_LOOPBACK)},
        {{sizeof(Attribute), RTA_OIF}, if_nametoindex("lo")},
        {sizeof(struct rtattr) + sizeof(Attribute), RTA_METRICS},
        {{sizeof(Attribute), RTAX_QUICKACK}, 1},
    };
    int netlink = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    send(netlink, &request, sizeof request, 0);
    close(netlink);
}

bool isolation_enter(const char *folder, GError **error)
{
    g_autofree char *user = g_strdup_printf("%u %u 1", geteuid(), geteuid());
    g_autofree char *group = g_strdup_printf("%u %u 1", getegid(), getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS) != 0 ||
        !write_proc("/proc/self/setgroups", "deny") || !write_proc("/proc/self/uid_map", user) ||
        !write_proc("/proc/self/gid_map", group) || !raise_loopback() ||
        mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, "mode=0700") != 0)
        return fail_trouble(error, "cannot enter a namespace: %s", g_strerror(errno));
    acknowledge_at_once();
    return true;
}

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
