/* Whether a command of `--service` can hold our puppets, which are Python plugins. */
#include "stack/private.h"

/* One that has the plugin manager and yet loads no puppet is broken, and must be judged. The services that
 * are puppets themselves need more than that. */
static bool hosts_puppets(const Member *member)
{
    json_auto_t *imports = usage_imports(member);
    g_auto(GStrv) names = g_strsplit(json_string_value(imports) ?: "", " ", -1);
    return g_strv_contains((const char *const *)names, "conform_puppet") ||
           (g_strv_contains((const char *const *)names, "ovos_plugin_manager") &&
            !g_str_has_prefix(member->service->module, "conform_"));
}

const char *stack_without_puppets(Stack *stack, ServiceSet services)
{
    EACH_SERVICE_OF (stack, member)
        if (member->service->bit & services && json_object_get(stack->spec.commands, member->service->name) &&
            !hosts_puppets(member))
            return member->service->name;
    return NULL;
}
