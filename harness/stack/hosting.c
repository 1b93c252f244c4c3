/* What a command of `--service` is made of: whether it has OVOS's libraries, and can hold our puppets. */
#include "stack/private.h"

static bool has_loaded(const Member *member, const char *module)
{
    json_auto_t *imports = usage_imports(member);
    g_auto(GStrv) names = g_strsplit(json_string_value(imports) ?: "", " ", -1);
    return g_strv_contains((const char *const *)names, module);
}

static bool is_replaced(const Member *member)
{
    return json_object_get(member->stack->spec.commands, member->service->name);
}

/* One that has the plugin manager and yet loads no puppet is broken, and must be judged. The services that
 * are puppets themselves need more than that. */
static bool hosts_puppets(const Member *member)
{
    return has_loaded(member, "conform_puppet") || (has_loaded(member, "ovos_plugin_manager") &&
                                                    !g_str_has_prefix(member->service->module, "conform_"));
}

const char *stack_without_puppets(Stack *stack, ServiceSet services)
{
    EACH_SERVICE_OF (stack, member)
        if (member->service->bit & services && is_replaced(member) && !hosts_puppets(member))
            return member->service->name;
    return NULL;
}

ServiceSet stack_foreign_services(Stack *stack)
{
    ServiceSet foreign = 0;
    EACH_SERVICE_OF (stack, member)
        if (member->service->bit != BUS && is_replaced(member) && !has_loaded(member, "ovos_bus_client"))
            foreign |= member->service->bit;
    return foreign;
}
