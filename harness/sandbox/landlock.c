/* Landlock's interface is spelt out here, since a system's header knows only the kernel of its day. */
#include "sandbox/private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ASK_VERSION = 1,
    RULE_PATH = 1,
    RULE_PORT = 2,

    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_FOLDER = 1 << 3,
    TRUNCATE = 1 << 14, /* the last of the rights that LANDLOCK_FILES has */
    CONNECT_BY_PATH = 1 << 16,

    CONNECT_TCP = 1 << 1,
    SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS = 3,
};

int landlock_version(void)
{
    int version = (int)syscall(SYS_landlock_create_ruleset, NULL, 0, ASK_VERSION);
    return version >= LANDLOCK_FILES ? version : 0;
}

static bool allow_path(int ruleset, const char *path, guint64 rights)
{
    struct __attribute__((packed)) {
        guint64 rights;
        gint32 parent;
    } rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    struct stat status;
    if (rule.parent < 0)
        return true;
    if (fstat(rule.parent, &status) == 0 && !S_ISDIR(status.st_mode))
        rule.rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
    bool added = syscall(SYS_landlock_add_rule, ruleset, RULE_PATH, &rule, 0) == 0;
    close(rule.parent);
    return added;
}

static bool add_rules(int ruleset, Means means, const Grant *grant, guint64 everything)
{
    bool added = allow_path(ruleset, "/proc", READ_FILE | READ_FOLDER) &&
                 (!means.view || allow_path(ruleset, "/dev/shm", everything));
    for (const char *const *device = harmless_devices; *device; device++)
        added = added && allow_path(ruleset, *device, READ_FILE | WRITE_FILE);
    json_auto_t *readable = paths_with_system(grant->read);
    EACH_ITEM (path, readable)
        added = added && allow_path(ruleset, json_string_value(path), EXECUTE | READ_FILE | READ_FOLDER);
    EACH_ITEM (path, grant->write)
        added = added && allow_path(ruleset, json_string_value(path), everything);
    EACH_ITEM (port, means.landlock >= LANDLOCK_PORTS ? grant->ports : NULL)
        added = added && syscall(SYS_landlock_add_rule, ruleset, RULE_PORT,
                                 (guint64[]){CONNECT_TCP, (guint64)json_integer_value(port)}, 0) == 0;
    return added;
}

Descriptor grant_ruleset(Means means, const Grant *grant, GError **error)
{
    if (!means.landlock)
        return 0;
    struct {
        guint64 files, network, scopes;
    } handled = {(2 * TRUNCATE - 1) | (means.landlock >= LANDLOCK_SOCKETS ? CONNECT_BY_PATH : 0),
                 means.landlock >= LANDLOCK_PORTS && grant->ports ? CONNECT_TCP : 0,
                 means.landlock >= LANDLOCK_SIGNALS ? SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS : 0};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset >= 0 && add_rules(ruleset, means, grant, handled.files))
        return ruleset;
    fail_trouble(error, "cannot make a Landlock ruleset: %s", g_strerror(errno));
    descriptor_clear(&ruleset);
    return -1;
}

bool landlock_enter(int ruleset, GError **error)
{
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 ||
           fail_trouble(error, "cannot enter Landlock: %s", g_strerror(errno));
}
