/* A seccomp filter for what neither a view nor Landlock stops. */
#include "sandbox/private.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined(__arm__)
#define ARCHITECTURE AUDIT_ARCH_ARM
#elif defined(__riscv) && __riscv_xlen == 64
#define ARCHITECTURE AUDIT_ARCH_RISCV64
#else
#define ARCHITECTURE 0
#endif

/* Calls from here on are newer than this filter, and may be new ways to do what it forbids: fchmodat2 is the
 * first. Programs fall back to older calls. */
#define FIRST_NEW_CALL 452
#define FIRST_PRIVATE_CALL_OF_ARM 0xf0000

#define REFUSE(reason) (SECCOMP_RET_ERRNO | (reason))
#define ARGUMENT(n) offsetof(struct seccomp_data, args[n]) /* its low half, on these machines */
#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define IF_EQUAL(value, then_skip, else_skip) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then_skip, else_skip)
#define IF_AT_LEAST(value, then_skip, else_skip) \
    BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, value, then_skip, else_skip)
#define ANSWER(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ADD(program, ...)                                             \
    g_array_append_vals(program, (struct sock_filter[]){__VA_ARGS__}, \
                        sizeof((struct sock_filter[]){__VA_ARGS__}) / sizeof(struct sock_filter))

/* Mounts would undo a view, io_uring bypasses this filter, and the rest reach the user's keys and IPC. */
static const unsigned forbidden[] = {
    SYS_mount,       SYS_umount2,        SYS_pivot_root, SYS_open_tree,     SYS_move_mount, SYS_fsopen,
    SYS_fsmount,     SYS_fspick,         SYS_fsconfig,   SYS_mount_setattr, SYS_keyctl,     SYS_add_key,
    SYS_request_key, SYS_io_uring_setup, SYS_shmat,      SYS_shmctl,        SYS_msgsnd,     SYS_msgrcv,
    SYS_msgctl,      SYS_semop,          SYS_semtimedop, SYS_semctl,        SYS_mq_open,    SYS_mq_unlink};

/* Landlock lets these reach any file. Ordinary programs use them on their own, so they are not refused, but
 * do nothing. */
static const unsigned metadata_changes[] = {
    SYS_fchmod,    SYS_fchmodat,  SYS_fchown,      SYS_fchownat,         SYS_utimensat,    SYS_setxattr,
    SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,     SYS_fremovexattr,
#ifdef SYS_chmod
    SYS_chmod,     SYS_chown,     SYS_lchown,      SYS_utimes,           SYS_futimesat,
#endif
#ifdef SYS_utime
    SYS_utime,
#endif
#ifdef SYS_chown32
    SYS_chown32,   SYS_fchown32,  SYS_lchown32,    SYS_utimensat_time64,
#endif
};

bool filter_is_available(void)
{
    return ARCHITECTURE && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) != 0 && errno == EFAULT;
}

static void answer_each(GArray *program, const unsigned *calls, size_t count, unsigned action)
{
    for (size_t i = 0; i < count; i++)
        ADD(program, IF_EQUAL(calls[i], 0, 1), ANSWER(action));
}

/* Landlock's ports are TCP's alone. */
static void allow_only_tcp(GArray *program)
{
    ADD(program, IF_EQUAL(SYS_socket, 0, 11), LOAD(ARGUMENT(0)), IF_EQUAL(AF_UNIX, 8, 0),
        IF_EQUAL(AF_NETLINK, 7, 0), LOAD(ARGUMENT(1)),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, ~(unsigned)(SOCK_NONBLOCK | SOCK_CLOEXEC)),
        IF_EQUAL(SOCK_STREAM, 0, 3), LOAD(ARGUMENT(2)), IF_EQUAL(0, 2, 0), IF_EQUAL(IPPROTO_TCP, 1, 0),
        ANSWER(REFUSE(EACCES)), ANSWER(SECCOMP_RET_ALLOW));
}

bool filter_install(Means means, Confinement kind, GError **error)
{
    g_autoptr(GArray) program = g_array_new(false, false, sizeof(struct sock_filter));
    ADD(program, LOAD(offsetof(struct seccomp_data, arch)), IF_EQUAL(ARCHITECTURE, 1, 0),
        ANSWER(REFUSE(ENOSYS)), LOAD(offsetof(struct seccomp_data, nr)), IF_AT_LEAST(FIRST_NEW_CALL, 0, 2),
        IF_AT_LEAST(ARCHITECTURE == AUDIT_ARCH_ARM ? FIRST_PRIVATE_CALL_OF_ARM : G_MAXUINT32, 1, 0),
        ANSWER(REFUSE(ENOSYS)));
    answer_each(program, forbidden, G_N_ELEMENTS(forbidden), REFUSE(EPERM));
    if (!means.view && means.landlock) {
        answer_each(program, metadata_changes, G_N_ELEMENTS(metadata_changes), REFUSE(0));
        /* A limit on another process's CPU time kills it. */
        ADD(program, IF_EQUAL(SYS_prlimit64, 0, 4), LOAD(ARGUMENT(0)), IF_EQUAL(0, 1, 0),
            ANSWER(REFUSE(EPERM)), ANSWER(SECCOMP_RET_ALLOW));
    }
    /* A build shares the machine's network, and so the abstract sockets of the user's display and D-Bus. */
    if (kind == CONFINE_BUILD)
        ADD(program, IF_EQUAL(SYS_socket, 0, 3), LOAD(ARGUMENT(0)), IF_EQUAL(AF_UNIX, 0, 1),
            ANSWER(REFUSE(EACCES)));
    else if (!means.network)
        allow_only_tcp(program);
    ADD(program, ANSWER(SECCOMP_RET_ALLOW));
    struct sock_fprog filter = {(unsigned short)program->len, (struct sock_filter *)(void *)program->data};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0 ||
           fail_trouble(error, "cannot install a seccomp filter: %s", g_strerror(errno));
}
