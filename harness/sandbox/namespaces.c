#include "sandbox/namespaces.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_proc(int self, const char *name, const char *text)
{
    int file = openat(self, name, O_WRONLY | O_CLOEXEC);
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

static bool make(int self, int flags)
{
    g_autofree char *user = g_strdup_printf("%u %u 1", geteuid(), geteuid());
    g_autofree char *group = g_strdup_printf("%u %u 1", getegid(), getegid());
    if (unshare(flags) != 0 ||
        (flags & CLONE_NEWUSER &&
         !(write_proc(self, "setgroups", "deny") && write_proc(self, "uid_map", user) &&
           write_proc(self, "gid_map", group))) ||
        (flags & CLONE_NEWNET && !raise_loopback()))
        return false;
    if (flags & CLONE_NEWNET)
        acknowledge_at_once();
    return true;
}

/* The mount namespace comes last, since the holder is not in the /proc that is there. */
static bool join(pid_t holder)
{
    g_autofree char *here = g_get_current_dir();
    for (const char *const *name = (const char *const[]){"user", "pid_for_children", "mnt", NULL}; *name;
         name++) {
        g_autofree char *path = g_strdup_printf("/proc/%d/ns/%s", holder, *name);
        int namespace = open(path, O_RDONLY | O_CLOEXEC);
        if (namespace < 0 || setns(namespace, 0) != 0)
            return false;
        close(namespace);
    }
    return chdir(here) == 0 || errno == EACCES;
}

static bool descend(void)
{
    /* Whatever runs in there must not read or steer a process that is not as confined as itself. */
    prctl(PR_SET_DUMPABLE, 0);
    pid_t child = fork();
    if (child <= 0)
        return child == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
    prctl(PR_SET_DUMPABLE, 1);
    closefrom(STDERR_FILENO + 1);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

bool namespaces_enter(pid_t holder, int flags, GError **error)
{
    int self = open("/proc/self", O_PATH | O_CLOEXEC);
    bool own_processes = flags & CLONE_NEWPID;
    bool entered =
        (!holder || join(holder)) && make(self, flags) && (!(holder || own_processes) || descend()) &&
        (!own_processes || mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0);
    if (!entered)
        fail_trouble(error, "cannot enter a namespace: %s", g_strerror(errno));
    close(self);
    return entered;
}
