#include "pins/builder.h"

#include "pins/resolve.h"
#include "pins/text.h"

#define SECTION "(?m)^\\[build-system\\]"
#define REQUIRES \
    SECTION ".*\\n(?:(?!\\[).*\\n)*?requires\\s*=\\s*\\[((?:\\s|,|#.*|\"[^\"\\\\]*\"|'[^']*')*)\\]"

/* Without the table, what PEP 517 says that a frontend should assume. */
static GPtrArray *requirements_in(const char *pyproject)
{
    g_autofree char *list =
        strstr(pyproject, "build-system") ? text_capture(REQUIRES, pyproject) : g_strdup("'setuptools'");
    g_autofree char *lines =
        list ? text_replace("(?|\"([^\"]*)\"|'([^']*)'|#.*()|[\\s,]+())", list, "\\1\n") : NULL;
    g_autoptr(GPtrArray) wanted = lines ? requirements_parse(lines, "pyproject.toml", NULL) : NULL;
    for (guint i = 0; wanted && i < wanted->len; i++)
        if (((Requirement *)wanted->pdata[i])->url)
            return NULL;
    return wanted && wanted->len ? g_steal_pointer(&wanted) : NULL;
}

Environment *builder_for(const char *pyproject, const Toolchain *tools)
{
    g_autoptr(GPtrArray) wanted = requirements_in(pyproject ?: "");
    g_autoptr(Lock) empty = lock_new("the build's requirements");
    g_autoptr(Lock) lock =
        wanted ? resolve(&(Resolution){.lock = empty, .wanted = wanted, .finals = true}, tools, NULL) : NULL;
    return lock ? environment_prepare(lock, tools, NULL) : NULL;
}
