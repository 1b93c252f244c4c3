#include "stack/actions.h"
#include "stack/stack.h"

#include <glob.h>
#include <unistd.h>

bool link_libfaketime(Stack *stack, GError **error)
{
    g_autofree char *link = g_build_filename(stack_spec(stack)->home, "libfaketime.so", NULL);
    const char *places = "/usr/{lib/*,lib,lib64,local/lib}/{faketime/,libfaketime/,}libfaketimeMT.so.1";
    glob_t found;
    bool linked = glob(places, GLOB_BRACE, NULL, &found) == 0 && symlink(found.gl_pathv[0], link) == 0;
    globfree(&found);
    return linked || fail_trouble(error, "setting core's clock needs libfaketime: install that package");
}
