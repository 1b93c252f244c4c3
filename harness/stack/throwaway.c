#include "stack/actions.h"
#include "stack/stack.h"

#include <unistd.h>

#define VENV_SECONDS 60

bool make_throwaway_environment(Stack *stack, GError **error)
{
    const StackSpec *spec = stack_spec(stack);
    const char *const argv[] = {spec->uv,   "venv",       "--offline", "--no-config", "--no-cache",
                                "--python", spec->python, "throwaway", NULL};
    g_autofree char *temporary = g_strconcat("TMPDIR=", spec->home, "/tmp", NULL);
    g_auto(ProcessOutput) output = {0};
    g_auto(Descriptor) ruleset = stack_ruleset(stack, false, error);
    const char *const env[] = {temporary, NULL};
    ProcessSpec make = {.argv = argv, .env = env, .folder = spec->home, .ruleset = ruleset};
    if (ruleset < 0 || !process_run(&make, VENV_SECONDS, &output, error))
        return false;
    g_autofree char *link = g_build_filename(spec->home, "throwaway", "bin", "uv", NULL);
    g_autofree char *lib = g_build_filename(spec->home, "throwaway", "lib", NULL);
    g_autoptr(GDir) versions = g_dir_open(lib, 0, NULL);
    const char *version = versions ? g_dir_read_name(versions) : NULL;
    if (output.code != 0 || !version || symlink(spec->uv, link) != 0)
        return fail_trouble(error, "cannot make a throwaway environment in %s: %s", spec->home, output.err);
    stack_define(stack, "site", json_sprintf("%s/%s/site-packages", lib, version));
    return true;
}
