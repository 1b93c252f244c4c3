#include "pins/toolchain.h"

#include "base/embedded.h"
#include "base/version.h"
#include "pins/cache.h"
#include "pins/text.h"
#include "sandbox/grant.h"

#include <errno.h>
#include <stdio.h>

#define UV_VERSION "0.13.15"
#define TOMLI_VERSION "2.0.2"
#define STEP_SECONDS 1800
/* Set by the wheel's command: the Python that it is installed for, which has pip. */
#define WHEEL_PYTHON "OVOS_CONFORM_WHEEL_PYTHON"

bool toolchain_options_check(const ToolchainOptions *options, GError **error)
{
    for (char **path = options->allow_read; path && *path; path++)
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            return fail_input(error, "--allow-read: there is no %s", *path);
    return true;
}

void toolchain_options_clear(ToolchainOptions *options)
{
    g_free(options->python);
    g_strfreev(options->allow_read);
}

GStrv toolchain_variables(void)
{
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **variable = all; *variable; variable++)
        if (!g_regex_match_simple("^(UV_|PYTHON|(VIRTUAL_ENV|PIP_(USER|TARGET|PREFIX)|FORCE_COLOR)=)",
                                  *variable, G_REGEX_RAW, 0))
            g_strv_builder_add(kept, *variable);
    return g_strv_builder_end(kept);
}

bool toolchain_succeeded(const ProcessOutput *output, const char *purpose, GError **error)
{
    if (output->code == 0)
        return true;
    g_autofree char *tail = text_tail(*output->err ? output->err : output->out);
    return fail_trouble(error, "cannot %s:\n%s", purpose, tail);
}

static bool run(const char *purpose, const ProcessSpec *spec, char **printed, GError **error)
{
    g_auto(ProcessOutput) output = {0};
    bool ran =
        process_run(spec, STEP_SECONDS, &output, error) && toolchain_succeeded(&output, purpose, error);
    if (printed)
        *printed = g_steal_pointer(&output.out);
    return ran;
}

bool toolchain_run(const char *purpose, const char *const *argv, char **printed, GError **error)
{
    g_auto(GStrv) env = toolchain_variables();
    return run(purpose, &(ProcessSpec){.argv = argv, .env = (const char *const *)env}, printed, error);
}

bool toolchain_script(const Toolchain *tools, const char *purpose, const char *script, const char *first,
                      const char *second, char **printed, GError **error)
{
    g_autofree char *path = g_strconcat("harness/pins/assets/", script, NULL);
    const char *argv[] = {tools->python, "-I", "-S", "-c", embedded_text(path), first, second, NULL};
    return run(purpose, &(ProcessSpec){.argv = argv}, printed, error);
}

/* Not the whole prefix, which may be a folder such as ~/.local. */
static void open_python(Toolchain *tools, const char *prefix)
{
    paths_add(tools->readable, tools->python);
    for (const char *const *name = (const char *const[]){"bin", "lib", "lib64", "include", "ssl", NULL};
         *name; name++) {
        g_autofree char *path = g_build_filename(prefix, *name, NULL);
        paths_add(tools->readable, path);
    }
}

/* Asks the interpreter itself, since the path may be a shim or belong to a virtual environment. */
static bool adopt_python(Toolchain *tools, const char *python, GError **error)
{
    const char *script = "import sys; print('%d.%d.%d ' % sys.version_info[:3] + "
                         "getattr(sys, '_base_executable', sys.executable) + '\\n' + sys.base_prefix)";
    g_auto(ProcessOutput) output = {0};
    ProcessSpec spec = {.argv = (const char *[]){python, "-I", "-S", "-c", script, NULL}};
    g_auto(GStrv) facts =
        process_run(&spec, 30, &output, NULL) ? text_match("^([0-9.]+) (/.*)\\n(/.*)", output.out) : NULL;
    if (!facts)
        return fail_input(error, "--python %s: no Python interpreter runs there", python);
    if (version_compare(facts[1], OLDEST_PYTHON) < 0)
        return fail_input(error, "--python %s is Python %s; " OLDEST_PYTHON " or later is needed", python,
                          facts[1]);
    tools->python_version = g_strdup(facts[1]);
    tools->python_series = text_capture("^(\\d+\\.\\d+)", facts[1]);
    tools->python = realpath(facts[2], NULL) ?: g_strdup(facts[2]);
    open_python(tools, facts[3]);
    return true;
}

static bool find_python(Toolchain *tools, GError **error)
{
    const char *candidates[] = {"/usr/bin/python3", g_getenv(WHEEL_PYTHON), "python3",   "python3.13",
                                "python3.12",       "python3.11",           "python3.10"};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (candidates[i] && adopt_python(tools, candidates[i], NULL))
            return true;
    return fail_trouble(error,
                        "found no Python " OLDEST_PYTHON " or later; install one, or name it with --python");
}

Toolchain *toolchain_new(const ToolchainOptions *options, ToolchainProgress progress, void *data,
                         GError **error)
{
    g_autoptr(Toolchain) tools = g_new(Toolchain, 1);
    *tools = (Toolchain){.uv = cache_path("tools/uv-" UV_VERSION "/uv"),
                         .means = means_find(!options->no_sandbox),
                         .no_sandbox = options->no_sandbox,
                         .readable = json_array(),
                         .index = json_object(),
                         .progress = progress,
                         .progress_data = data};
    paths_add(tools->readable, tools->uv);
    for (char **path = options->allow_read; path && *path; path++)
        paths_add(tools->readable, *path);
    bool found = toolchain_options_check(options, error) &&
                 (options->python ? adopt_python(tools, options->python, error) : find_python(tools, error));
    return found ? g_steal_pointer(&tools) : NULL;
}

bool toolchain_admit(const Toolchain *tools, const char *what, GError **error)
{
    return tools->no_sandbox || means_protect_files(tools->means) ||
           fail_input(
               error,
               "%s would run code from outside the lock, and this machine cannot keep it from your files: "
               "it has neither user namespaces nor Landlock (Linux 6.2). If you trust that code, pass "
               "--no-sandbox",
               what);
}

void toolchain_free(Toolchain *tools)
{
    if (!tools)
        return;
    g_free(tools->python);
    g_free(tools->python_version);
    g_free(tools->python_series);
    g_free(tools->uv);
    json_decref(tools->readable);
    json_decref(tools->index);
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

static char *python_with_pip(const Toolchain *tools, const Scratch *scratch, GError **error)
{
    if (g_getenv(WHEEL_PYTHON))
        return g_strdup(g_getenv(WHEEL_PYTHON));
    g_autofree char *folder = g_build_filename(scratch, "venv", NULL);
    const char *make[] = {tools->python, "-I", "-m", "venv", folder, NULL};
    return toolchain_run("make a Python environment (on Debian that takes python3-venv)", make, NULL, error)
               ? g_build_filename(folder, "bin/python", NULL)
               : NULL;
}

/* Installs a release with pip, and keeps one `part` of it at `path`. */
static bool install_tool(const Toolchain *tools, const char *name, const char *version, const char *part,
                         const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_auto(CacheGuard) guard = cache_guard(path, error);
    if (guard < 0 || g_file_test(path, G_FILE_TEST_EXISTS))
        return guard >= 0;
    toolchain_say(tools, "Installing %s %s", name, version);
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *python = scratch ? python_with_pip(tools, scratch, error) : NULL;
    if (!python)
        return false;
    g_autofree char *installed = g_build_filename(scratch, part, NULL), *folder = g_path_get_dirname(path);
    g_autofree char *release = g_strconcat(name, "==", version, NULL),
                    *purpose = g_strconcat("install ", name, NULL);
    /* -I would hide a pip in the user's own site-packages. This only keeps the current folder out. */
    const char *pip = "import sys; sys.path[:] = filter(None, sys.path); import runpy; "
                      "runpy.run_module('pip', run_name='__main__')";
    const char *install[] = {
        python,     "-c",    pip,     "install", "-q", "--no-cache-dir", "--only-binary=:all:",
        "--target", scratch, release, NULL};
    if (!toolchain_run(purpose, install, NULL, error) || !folder_make(folder, error))
        return false;
    return rename(installed, path) == 0 ||
           fail_trouble(error, "cannot install %s: %s", path, g_strerror(errno));
}

bool toolchain_install_uv(const Toolchain *tools, GError **error)
{
    return install_tool(tools, "uv", UV_VERSION, "bin/uv", tools->uv, error);
}

char *toolchain_install_tomli(const Toolchain *tools, GError **error)
{
    g_autofree char *path = cache_path("tools/tomli-" TOMLI_VERSION "/tomli");
    bool ready = !g_str_equal(tools->python_series, "3.10") ||
                 install_tool(tools, "tomli", TOMLI_VERSION, "tomli", path, error);
    return ready ? g_path_get_dirname(path) : NULL;
}
