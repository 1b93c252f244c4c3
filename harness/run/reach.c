#include "run/reach.h"

#include "matrix/fields.h"
#include "matrix/verdict.h"
#include "ovos/services.h"

#define ANYTHING "" /* among an environment's contents, what is no module */

static bool differs(const json_t *base, const Environment *candidate, const char *module)
{
    return !json_same(json_object_get(json_object_get(base, "contents"), module),
                      json_object_get(candidate->contents, module));
}

static bool loads_change(const json_t *base, const Environment *candidate, const json_t *imports)
{
    g_auto(GStrv) modules = g_strsplit(field(imports, ""), " ", -1);
    bool loads = !json_is_string(imports);
    for (char **module = modules; *module; module++)
        loads |= differs(base, candidate, *module);
    return loads;
}

/* Of the harness's puppets only the skill host stands for something that runs on a device. */
static bool is_real(const Service *service)
{
    return service && (service->bit == SKILLS || !g_str_has_prefix(service->module, "conform_"));
}

static void add_reusable_cases(Reach *reach, const json_t *base, const json_t *untouched)
{
    EACH_ITEM (row, json_object_get(base, "clauses")) {
        EACH_ITEM (item, json_object_get(row, "cases")) {
            g_autofree char *key =
                run_case_key(field(row, "id"), field(item, "case"), !field_is(item, "bridge", "off"));
            bool steady = verdict_of(item) != VERDICT_UNSTABLE && !field_is(item, "status", "error");
            if (steady && json_object_get(untouched, field(item, "stack")))
                json_object_set_new(reach->reused, key, json_pack("[O, O]", row, item));
        }
    }
}

Reach reach_of_change(const json_t *base, const Environment *candidate, bool all)
{
    Reach reach = {json_object(), json_array(), 0};
    json_auto_t *untouched = json_object();
    EACH_ITEM (stack, json_object_get(base, "stacks")) {
        bool touched = all || differs(base, candidate, ANYTHING) || !json_object_get(stack, "imports");
        EACH_MEMBER (name, imports, json_object_get(stack, "imports")) {
            bool loads = loads_change(base, candidate, imports);
            touched |= loads;
            reach.fresh |= loads && is_real(service_named(name)) ? service_named(name)->bit : 0;
        }
        if (!touched) {
            json_object_set(untouched, field(stack, "name"), stack);
            json_array_append(reach.stacks, stack);
        }
    }
    add_reusable_cases(&reach, base, untouched);
    for (const Service *const *service = service_table; *service; service++) {
        const json_t *pin = json_object_get(candidate->pins, (*service)->package);
        if (pin && is_real(*service) &&
            !json_same(pin, json_object_get(json_object_get(base, "pins"), (*service)->package)))
            reach.fresh |= (*service)->bit;
    }
    return reach;
}

void reach_clear(Reach *reach)
{
    json_decref(reach->reused);
    json_decref(reach->stacks);
}
