#include "pins/uv.h"

#include "pins/network.h"
#include "sandbox/confined.h"
#include "sandbox/refusals.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define STEP_SECONDS 1800

static const char *const certificates[] = {"SSL_CERT_FILE",  "SSL_CERT_DIR",   "REQUESTS_CA_BUNDLE",
                                           "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", NULL};

/* Beside those, all that a build sees of the user's variables. */
static const char *const for_builds[] = {
    "PATH", "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "PKG_CONFIG_PATH", NULL};
static const char *const for_connections[] = {
    "UV_NATIVE_TLS", "UV_SYSTEM_CERTS",         "UV_INSECURE_HOST",  "UV_HTTP_TIMEOUT", "UV_HTTP_RETRIES",
    "UV_OFFLINE",    "UV_HTTP_CONNECT_TIMEOUT", "UV_INDEX_STRATEGY", "SSL_CLIENT_CERT", NULL};

static bool read_index(const Toolchain *tools, GError **error)
{
    if (json_object_size(tools->index))
        return true;
    g_autofree char *tomli = toolchain_install_tomli(tools, error), *printed = NULL;
    if (!tomli || !toolchain_script(tools, "read your package index's settings", "index.py", tomli, NULL,
                                    &printed, error))
        return false;
    json_t *index = json_read_text(printed, "the index's settings", error);
    return index && json_object_update_new(tools->index, index) == 0;
}

const char *uv_index(const Toolchain *tools, GError **error)
{
    return read_index(tools, error) ? json_text_at(tools->index, "sources") : NULL;
}

static GStrv inherit(GStrv env, const char *const *names)
{
    for (; *names; names++)
        if (g_getenv(*names))
            env = g_environ_setenv(env, *names, g_getenv(*names), true);
    return env;
}

/* Takes `env`. */
static GStrv with_settings(GStrv env, const char *cache)
{
    /* With a fixed date, one tree gives one wheel. 1980 is the first that a zip file can hold. */
    const char *const settings[][2] = {{"UV_CACHE_DIR", cache},
                                       {"UV_LINK_MODE", "hardlink"},
                                       {"UV_PYTHON_DOWNLOADS", "never"},
                                       {"UV_NO_WRAP", "1"},
                                       {"NO_COLOR", "1"},
                                       {"SOURCE_DATE_EPOCH", "315619200"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        env = g_environ_setenv(env, settings[i][0], settings[i][1], true);
    return inherit(env, for_connections);
}

/* The settings come through a pipe, so that no password is left for a build to find. */
static bool run(const Toolchain *tools, const Confined *confined, const char *uv, const Scratch *scratch,
                const char *const *arguments, GStrv env, ProcessOutput *output, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, uv, "--config-file=/proc/self/fd/0", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    const char *config = json_text_at(tools->index, "config");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail_trouble(error, "cannot start uv: %s", g_strerror(errno));
    bool written = write(ends[1], config, strlen(config)) == (ssize_t)strlen(config);
    close(ends[1]);
    ProcessSpec spec = {
        .argv = (const char *const *)argv, .env = (const char *const *)env, .folder = scratch, .in = ends[0]};
    bool ran = !written   ? fail_input(error, "your package index's settings are too long")
               : confined ? confined_run(confined, &spec, STEP_SECONDS, output, error)
                          : process_run(&spec, STEP_SECONDS, output, error);
    close(ends[0]);
    return ran;
}

bool uv_trusted(const Toolchain *tools, const Scratch *scratch, const char *const *arguments,
                ProcessOutput *output, GError **error)
{
    g_autofree char *cache = cache_path("uv");
    g_auto(GStrv) env = with_settings(toolchain_variables(), cache);
    return toolchain_install_uv(tools, error) && read_index(tools, error) &&
           run(tools, NULL, tools->uv, scratch, arguments, env, output, error);
}

/* The kernel shows nobody the memory of a program that cannot be read, so uv keeps the passwords from the
 * builds that it starts. */
static bool copy_unreadable(const char *uv, const char *copy, GError **error)
{
    g_autoptr(GMappedFile) program = g_mapped_file_new(uv, false, error);
    tree_remove(copy);
    return program && g_file_set_contents_full(copy, g_mapped_file_get_contents(program),
                                               (gssize)g_mapped_file_get_length(program),
                                               G_FILE_SET_CONTENTS_NONE, 0100, error);
}

/* DNS, the web, git's own protocol, and the user's index, proxy and forge. */
static json_t *ports_for_builds(const Toolchain *tools)
{
    json_t *ports = json_pack("[i, i, i, i]", 53, 80, 443, 9418);
    json_array_extend(ports, json_object_get(tools->index, "ports"));
    g_autofree char *forge = network_forge();
    int port = -1;
    if (g_uri_split_network(forge, G_URI_FLAGS_NONE, NULL, NULL, &port, NULL) && port > 0)
        json_array_append_new(ports, json_integer(port));
    return ports;
}

static json_t *readable_for_builds(const Toolchain *tools, const char *more)
{
    json_t *read = json_deep_copy(tools->readable);
    if (more)
        paths_add(read, more);
    EACH_ITEM (folder, json_object_get(tools->index, "folders"))
        paths_add_guess(read, json_string_value(folder));
    for (const char *const *name = certificates; *name; name++)
        paths_add_guess(read, g_getenv(*name) ?: "");
    return read;
}

bool uv_confined(const Toolchain *tools, const Scratch *scratch, const char *readable,
                 const char *const *arguments, ProcessOutput *output, GError **error)
{
    if (!toolchain_install_uv(tools, error) || !read_index(tools, error))
        return false;
    g_autofree char *cache = g_build_filename(scratch, "cache", NULL),
                    *copy = g_build_filename(scratch, "uv", NULL);
    g_auto(GStrv) env = with_settings(inherit(inherit(g_new0(char *, 1), for_builds), certificates), cache);
    env = g_environ_setenv(env, "HOME", scratch, true);
    env = g_environ_setenv(env, "TMPDIR", scratch, true);
    env = g_environ_setenv(env, "LANG", "C.UTF-8", true);
    json_auto_t *read = readable_for_builds(tools, readable), *write = json_pack("[o]", json_text(scratch));
    json_auto_t *ports = ports_for_builds(tools);
    bool secret = json_is_true(json_object_get(tools->index, "secret"));
    Confined confined = {tools->means, {read, write, ports}, .kind = CONFINE_BUILD};
    if ((secret && !copy_unreadable(tools->uv, copy, error)) ||
        !run(tools, &confined, secret ? copy : tools->uv, scratch, arguments, env, output, error))
        return false;
    json_array_extend(read, write);
    g_autofree char *refusal =
        output->code && means_protect_files(tools->means) ? refusal_in(output->err, read, "a build") : NULL;
    g_autofree char *said = refusal ? output->err : NULL;
    if (refusal)
        output->err = g_strconcat(said, "\n", refusal, NULL);
    return true;
}
