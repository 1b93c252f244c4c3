#include "INSTALL-1/sandbox.h"

#include "base/process.h"
#include "stack/stack.h"

#include <stdio.h>
#include <unistd.h>

#define TOOL_SECONDS 60

static bool run_tool(const char *const *argv, const char *folder, GError **error)
{
    g_auto(ProcessOutput) output = {0};
    if (!process_run(&(ProcessSpec){.argv = argv, .env = (const char *const[]){NULL}, .folder = folder},
                     TOOL_SECONDS, &output, error))
        return false;
    return output.code == 0 || fail_trouble(error, "%s failed: %s", argv[0], output.err);
}

/* An installer uses uv if that is on its PATH. Defines $site, the throwaway environment's site-packages. */
static bool make_sandbox(Stack *stack, GError **error)
{
    const StackSpec *spec = stack_spec(stack);
    const char *const argv[] = {spec->uv,   "venv",       "--offline", "--no-config", "--no-cache",
                                "--python", spec->python, "throwaway", NULL};
    if (!run_tool(argv, spec->home, error))
        return false;
    g_autofree char *link = g_build_filename(spec->home, "throwaway", "bin", "uv", NULL);
    g_autofree char *lib = g_build_filename(spec->home, "throwaway", "lib", NULL);
    g_autoptr(GDir) versions = g_dir_open(lib, 0, NULL);
    const char *version = versions ? g_dir_read_name(versions) : NULL;
    if (!version || symlink(spec->uv, link) != 0)
        return fail_trouble(error, "cannot set up a throwaway environment in %s", spec->home);
    stack_define(stack, "site", json_sprintf("%s/%s/site-packages", lib, version));
    return true;
}

/* The PIP_ settings hold an installer that runs pip after all. */
#define DIVERTED                                                                                      \
    "{\"PATH\": \"$home/throwaway/bin:/usr/bin:/bin\", \"UV_CONFIG_FILE\": \"$home/uv.toml\","        \
    " \"UV_PYTHON\": \"$home/throwaway/bin/python\", \"PIP_PYTHON\": \"$home/throwaway/bin/python\"," \
    " \"PIP_NO_INDEX\": \"1\", \"PIP_FIND_LINKS\": \"$home/wheels\"}"

#define SANDBOX(allow_pip)                                                                    \
    {                                                                                         \
        .config = "{\"skills\": {\"installer\": {\"allow_pip\": " allow_pip ","               \
                  " \"constraints\": \"$home/wheels/constraints.txt\"}}}",                    \
        .files = "{\"wheels/constraints.txt\": \"\", \"uv.toml\":"                            \
                 " \"no-index = true\\noffline = true\\nfind-links = ['$home/wheels']\\n\"}", \
        .env = "{\"core\": " DIVERTED ", \"audio\": " DIVERTED ", \"listener\": " DIVERTED    \
               ", \"gui\": " DIVERTED ", \"phal\": " DIVERTED "}",                            \
        .prepare = make_sandbox,                                                              \
    }

const Profile with_gate_open = {.name = "pip-allowed", .setup = SANDBOX("true")};
const Profile with_gate_closed = {.name = "pip-refused", .setup = SANDBOX("false")};

/* An unpacked wheel is also an installed package. */
static const char *write_package(Case *t, const char *folder, const char *mark)
{
    const char *name = expand(t, text(t, "${nonce}%s", mark)), *info = text(t, "%s-1.dist-info", name);
    write_file(t, text(t, "%s/%s.py", folder, name), "");
    write_file(t, text(t, "%s/%s/WHEEL", folder, info),
               "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    write_file(t, text(t, "%s/%s/RECORD", folder, info),
               text(t, "%s.py,,\n%s/METADATA,,\n%s/WHEEL,,\n%s/RECORD,,\n", name, info, info, info));
    write_file(t, text(t, "%s/%s/METADATA", folder, info),
               text(t, "Metadata-Version: 2.1\nName: %s\nVersion: 1\n", name));
    return name;
}

const char *plant_package(Case *t, const char *mark)
{
    return write_package(t, "$site", mark);
}

const char *offer_package(Case *t, const char *mark)
{
    const char *name = write_package(t, "$home/unpacked", mark),
               *wheel = text(t, "%s-1-py3-none-any.whl", name);
    const char *folder = expand(t, "$home/unpacked");
    const char *const argv[] = {expand(t, "$python"),
                                "-I",
                                "-S",
                                "-B",
                                "-m",
                                "zipfile",
                                "-c",
                                wheel,
                                text(t, "%s.py", name),
                                text(t, "%s-1.dist-info", name),
                                NULL};
    /* Made beside the folder of wheels, so that no installer finds half of one. */
    if (!run_tool(argv, folder, NULL) ||
        rename(text(t, "%s/%s", folder, wheel), expand(t, text(t, "$home/wheels/%s", wheel))) != 0)
        cannot_judge(t, "cannot make the wheel %s", wheel);
    return name;
}

bool is_installed(Case *t, const char *package)
{
    return read_file(t, text(t, "$site/%s.py", package)) != NULL;
}
