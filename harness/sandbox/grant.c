#include "sandbox/private.h"

#include <errno.h>
#include <glob.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* /etc is not opened whole: it holds keys, passwords and a device's own mycroft.conf. */
#define SYSTEM                                                                                           \
    "{/usr,/bin,/sbin,/lib,/lib32,/lib64,/sys,/nix/store,/gnu/store,/home/linuxbrew/.linuxbrew,"         \
    "/etc/{ld.so.*,ld-musl-*,alternatives,python3*,fonts,locale.alias,localtime,timezone,machine-id,"    \
    "*-release,debian_version,passwd,group,nsswitch.conf,resolv.conf,hosts,host.conf,gai.conf,services," \
    "protocols,{,apache/,apache2/,httpd/,httpd/conf/}mime.types,ssl/{certs,cert.pem,openssl.cnf},"       \
    "pki/{ca-trust,tls/{certs,cert.pem,openssl.cnf}},ca-certificates,crypto-policies}}"

const char *const harmless_devices[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                        "/dev/random", "/dev/urandom", NULL};

json_t *paths_with_system(const json_t *more)
{
    json_t *paths = json_array();
    glob_t found = {0};
    glob(SYSTEM, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        json_array_append_new(paths, json_text(found.gl_pathv[i]));
    globfree(&found);
    json_array_extend(paths, (json_t *)more);
    return paths;
}

void paths_add(json_t *paths, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    json_array_append_new(paths, json_text(absolute));
}

static bool is_within(const char *path, const char *folder)
{
    g_autofree char *inner = g_build_filename(path, "/", NULL), *outer = g_build_filename(folder, "/", NULL);
    return g_str_has_prefix(inner, outer);
}

void paths_add_guess(json_t *paths, const char *path)
{
    g_autofree char *real = realpath(path, NULL), *home = realpath(g_get_home_dir(), NULL);
    if (real && !is_within(home ?: "/", real) && !is_within(real, "/dev") && !is_within(real, "/proc"))
        paths_add(paths, path);
}

bool paths_cover(const json_t *paths, const char *path)
{
    json_auto_t *all = paths_with_system(paths);
    EACH_ITEM (open, all)
        if (is_within(path, json_string_value(open)))
            return true;
    return false;
}

/* With no new privileges, root too stays without capabilities across an exec. */
static bool drop_privileges(GError **error)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none) == 0) ||
           fail_trouble(error, "cannot give up privileges: %s", g_strerror(errno));
}

bool grant_enter(Means means, const Grant *grant, Confinement kind, GError **error)
{
    if (!means.landlock && !means.seccomp)
        return true;
    if ((means.view && !view_enter(grant, error)) || !drop_privileges(error))
        return false;
    /* A ruleset made in one view says nothing of the views that the preloader's forks will join. */
    if (kind == CONFINE_PRELOADER && means.view)
        means.landlock = 0;
    g_auto(Descriptor) ruleset = grant_ruleset(means, grant, error);
    return ruleset >= 0 && (!ruleset || landlock_enter(ruleset, error)) &&
           (!means.seccomp || filter_install(means, kind, error));
}
