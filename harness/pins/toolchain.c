#include "pins/toolchain.h"

#include "base/version.h"
#include "pins/cache.h"
#include "pins/text.h"

#include <errno.h>
#include <stdio.h>

#define UV_VERSION "0.13.15"
#define STEP_SECONDS 1800

/* Builds run other people's code, so they get no token; the rest would change what a lock means. */
static const char *const withheld[] = {
    "GITHUB_TOKEN",        "GH_TOKEN",         "PYTHONPATH",          "PYTHONHOME",
    "PYTHONPYCACHEPREFIX", "PYTHONOPTIMIZE",   "VIRTUAL_ENV",         "UV_PYTHON",
    "UV_PRERELEASE",       "UV_RESOLUTION",    "UV_CONSTRAINT",       "UV_OVERRIDE",
    "UV_EXCLUDE",          "UV_EXCLUDE_NEWER", "UV_NO_VERIFY_HASHES", "UV_REQUIRE_HASHES",
    "UV_COMPILE_BYTECODE", "UV_SYSTEM_PYTHON", "UV_VENV_SEED",        "PIP_USER",
    "PIP_TARGET",          "PIP_PREFIX",       "FORCE_COLOR"};

static GStrv child_environment(void)
{
    GStrv env = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(withheld); i++)
        env = g_environ_unsetenv(env, withheld[i]);
    g_autofree char *cache = cache_path("uv");
    env = g_environ_setenv(env, "UV_CACHE_DIR", cache, TRUE);
    env = g_environ_setenv(env, "UV_LINK_MODE", "hardlink", TRUE);
    env = g_environ_setenv(env, "UV_PYTHON_DOWNLOADS", "never", TRUE);
    env = g_environ_setenv(env, "UV_NO_WRAP", "1", TRUE);
    env = g_environ_setenv(env, "NO_COLOR", "1", TRUE);
    /* With a fixed date, one tree gives one wheel. 1980 is the first that a zip file can hold. */
    return g_environ_setenv(env, "SOURCE_DATE_EPOCH", "315619200", TRUE);
}

static bool run(const char *folder, const char *const *argv, ProcessOutput *output, GError **error)
{
    g_auto(GStrv) env = child_environment();
    ProcessSpec spec = {.argv = argv, .env = (const char *const *)env, .folder = folder};
    return process_run(&spec, STEP_SECONDS, output, error);
}

static bool succeeded(const ProcessOutput *output, const char *purpose, GError **error)
{
    if (output->code == 0)
        return true;
    g_autofree char *tail = text_tail(*output->err ? output->err : output->out);
    return fail_trouble(error, "cannot %s:\n%s", purpose, tail);
}

bool toolchain_run(const char *purpose, const char *folder, const char *const *argv, GError **error)
{
    g_auto(ProcessOutput) output = {0};
    return run(folder, argv, &output, error) && succeeded(&output, purpose, error);
}

/* Asks the interpreter itself, since the path may be a shim or belong to a virtual environment. */
static bool adopt_python(Toolchain *tools, const char *python, GError **error)
{
    const char *script = "import sys; print('%d.%d.%d ' % sys.version_info[:3] + "
                         "getattr(sys, '_base_executable', sys.executable))";
    g_auto(ProcessOutput) output = {0};
    ProcessSpec spec = {.argv = (const char *[]){python, "-E", "-S", "-c", script, NULL}};
    g_auto(GStrv) facts =
        process_run(&spec, 30, &output, NULL) ? text_match("^([0-9.]+) (/.*)", output.out) : NULL;
    if (!facts)
        return fail_input(error, "--python %s: no Python interpreter runs there", python);
    if (version_compare(facts[1], OLDEST_PYTHON) < 0)
        return fail_input(error, "--python %s is Python %s; " OLDEST_PYTHON " or later is needed", python,
                          facts[1]);
    tools->python_version = g_strdup(facts[1]);
    tools->python_series = text_capture("^(\\d+\\.\\d+)", facts[1]);
    tools->python = realpath(facts[2], NULL) ?: g_strdup(facts[2]);
    return true;
}

static bool find_python(Toolchain *tools, GError **error)
{
    const char *candidates[] = {"/usr/bin/python3", "python3",    "python3.13",
                                "python3.12",       "python3.11", "python3.10"};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (adopt_python(tools, candidates[i], NULL))
            return true;
    return fail_trouble(error,
                        "found no Python " OLDEST_PYTHON " or later; install one, or name it with --python");
}

Toolchain *toolchain_new(const char *python, ToolchainProgress progress, void *data, GError **error)
{
    g_autoptr(Toolchain) tools = g_new0(Toolchain, 1);
    tools->uv = cache_path("tools/uv-" UV_VERSION "/uv");
    tools->progress = progress;
    tools->progress_data = data;
    bool found = python ? adopt_python(tools, python, error) : find_python(tools, error);
    return found ? g_steal_pointer(&tools) : NULL;
}

void toolchain_free(Toolchain *tools)
{
    if (!tools)
        return;
    g_free(tools->python);
    g_free(tools->python_version);
    g_free(tools->python_series);
    g_free(tools->uv);
    g_free(tools);
}

void toolchain_say(const Toolchain *tools, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (tools->progress)
        tools->progress(line, tools->progress_data);
    else
        fprintf(stderr, "%s\n", line);
}

bool toolchain_install_uv(const Toolchain *tools, GError **error)
{
    if (g_file_test(tools->uv, G_FILE_TEST_EXISTS))
        return true;
    g_auto(CacheGuard) guard = cache_guard(tools->uv, error);
    if (guard < 0 || g_file_test(tools->uv, G_FILE_TEST_EXISTS))
        return guard >= 0;
    toolchain_say(tools, "Installing uv " UV_VERSION);
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    g_autofree char *python = g_build_filename(scratch, "bin/python", NULL);
    g_autofree char *installed = g_build_filename(scratch, "bin/uv", NULL);
    g_autofree char *folder = g_path_get_dirname(tools->uv);
    const char *release = "uv==" UV_VERSION;
    const char *make[] = {tools->python, "-m", "venv", scratch, NULL};
    const char *install[] = {python,  "-m", "pip", "install", "-q", "--no-cache-dir", "--only-binary=uv",
                             release, NULL};
    if (!toolchain_run("make a Python environment", scratch, make, error) ||
        !toolchain_run("install uv", scratch, install, error) || !folder_make(folder, error))
        return false;
    return rename(installed, tools->uv) == 0 ||
           fail_trouble(error, "cannot install %s: %s", tools->uv, g_strerror(errno));
}

bool toolchain_uv(const Toolchain *tools, const char *folder, const char *const *arguments,
                  ProcessOutput *output, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, tools->uv);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return toolchain_install_uv(tools, error) && run(folder, (const char *const *)argv, output, error);
}

bool toolchain_uv_must(const Toolchain *tools, const char *purpose, const char *folder,
                       const char *const *arguments, GError **error)
{
    g_auto(ProcessOutput) output = {0};
    return toolchain_uv(tools, folder, arguments, &output, error) && succeeded(&output, purpose, error);
}
