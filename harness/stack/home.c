/* A stack's private home: its names, its configuration and files, and what its services get and may reach. */
#include "stack/private.h"

#include "base/files.h"
#include "puppets/install.h"

#include <arpa/inet.h>
#include <string.h>
#include <unistd.h>

/* The socket stays bound and never listens: the kernel gives its port to nobody else, connections to it are
 * refused, and a server that sets SO_REUSEADDR can still take it. */
static json_t *reserve_port(Stack *stack)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int reserved = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_array_append_val(stack->reserved_sockets, reserved);
    if (bind(reserved, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockname(reserved, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)
        return NULL;
    setsockopt(reserved, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    return json_integer(ntohs(address.sin_port));
}

const json_t *stack_lookup(const char *name, void *data)
{
    Stack *stack = data;
    pthread_mutex_lock(&stack->lock);
    if (g_str_has_prefix(name, "port_") && !json_object_get(stack->names, name))
        json_object_set_new(stack->names, name, reserve_port(stack));
    const json_t *value = json_object_get(stack->names, name);
    pthread_mutex_unlock(&stack->lock);
    return value;
}

bool stack_may_define(const char *name)
{
    return g_regex_match_simple(
        "^(home|config|data|state|cache|tmp|system|puppets|python|uv|nowhere|site|tag|"
        "subject(_group|_module)?|(tap|port)_.+)$",
        name, 0, 0);
}

void stack_define(Stack *stack, const char *name, json_t *value)
{
    pthread_mutex_lock(&stack->lock);
    json_object_set_new(stack->names, name, value);
    pthread_mutex_unlock(&stack->lock);
}

static const char *const folders[] = {"config", "data", "state", "cache", "tmp", "puppets", "system"};

void home_define_names(Stack *stack)
{
    const StackSpec *spec = &stack->spec;
    stack_define(stack, "home", json_string(spec->home));
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        stack_define(stack, folders[i], json_sprintf("%s/%s", spec->home, folders[i]));
    stack_define(stack, "python", json_string(spec->python));
    if (spec->subject) {
        stack_define(stack, "subject", json_deep_copy(json_at(spec->subject, "name")));
        stack_define(stack, "subject_group", json_deep_copy(json_at(spec->subject, "group")));
        stack_define(stack, "subject_module", json_deep_copy(json_at(spec->subject, "module")));
    }
    stack_define(stack, "uv", json_string(spec->uv));
    stack_define(
        stack, "nowhere",
        json_sprintf("http://127.0.0.1:%d", (int)json_integer_value(stack_lookup("port_nowhere", stack))));
}

static const char *text_of(Stack *stack, const char *name)
{
    return json_string_value(stack_lookup(name, stack));
}

/* The services' set-ups and then the profile's. */
static GPtrArray *setups_of(Stack *stack)
{
    GPtrArray *setups = g_ptr_array_new();
    EACH_SERVICE_OF (stack, member)
        g_ptr_array_add(setups, (void *)&member->service->setup);
    if (stack->spec.profile)
        g_ptr_array_add(setups, (void *)&stack->spec.profile->setup);
    return setups;
}

static bool merge_template(Stack *stack, json_t *target, const char *template, GError **error)
{
    json_auto_t *changes = template_json(template ?: "{}", stack_lookup, stack, error);
    if (changes)
        json_merge(target, changes);
    return changes != NULL;
}

static void load_slow_plugins(json_t *config, const char *wanted)
{
    g_auto(GStrv) ids = g_strsplit(wanted ?: "", " ", -1);
    json_t *denied = json_at(config, "intents.blacklisted_pipelines");
    for (size_t i = json_array_size(denied); i-- > 0;)
        if (g_strv_contains((const char *const *)ids, json_string_value(json_array_get(denied, i)) ?: ""))
            json_array_remove(denied, i);
}

static void deny_plugins(json_t *config, const char *unwanted)
{
    g_auto(GStrv) ids = g_strsplit(unwanted ?: "", " ", -1);
    for (char **id = ids; *id; id++)
        json_array_append_new(json_at(config, "intents.blacklisted_pipelines"), json_string(*id));
}

/* A subject that lacks a profile's language must still be able to show that it works. */
static void add_english(json_t *config)
{
    json_t *others = json_object_get(config, "secondary_langs");
    bool has_it = g_strcmp0(json_text_at(config, "lang"), "en-US") == 0;
    EACH_ITEM (lang, others)
        has_it |= g_strcmp0(json_string_value(lang), "en-US") == 0;
    if (!has_it)
        json_array_append_new(others, json_string("en-US"));
}

static bool write_files(Stack *stack, json_t *files, GError **error)
{
    const char *name;
    json_t *content;
    json_object_foreach (files, name, content) {
        g_autofree char *path = g_build_filename(stack->spec.home, name, NULL);
        if (!(json_is_string(content) ? file_write_text(path, json_string_value(content), error)
                                      : json_write_file(path, content, error)))
            return false;
    }
    return true;
}

/* Each service reads a system configuration of its own, which sends it to its tap. */
static void add_bus_addresses(Stack *stack, json_t *files)
{
    EACH_SERVICE_OF (stack, member) {
        g_autofree char *tap = g_strconcat("tap_", member->service->name, NULL);
        g_autofree char *path = g_strconcat("system/", member->service->name, ".conf", NULL);
        json_object_set_new(files, path,
                            json_pack("{s:{s:s, s:I, s:s, s:b}}", "websocket", "host", "127.0.0.1", "port",
                                      json_integer_value(stack_lookup(tap, stack)), "route", BUS_ROUTE, "ssl",
                                      false));
    }
}

bool home_furnish(Stack *stack, GError **error)
{
    g_autoptr(GPtrArray) setups = setups_of(stack);
    json_auto_t *config = json_object(), *puppets = json_object(), *files = json_object();
    for (guint i = 0; i < setups->len; i++) {
        const Setup *setup = setups->pdata[i];
        if (!merge_template(stack, config, setup->config, error) ||
            !merge_template(stack, puppets, setup->puppets, error) ||
            !merge_template(stack, files, setup->files, error) ||
            !merge_template(stack, stack->env, setup->env, error) ||
            !merge_template(stack, stack->answers, setup->answers, error))
            return false;
    }
    load_slow_plugins(config, stack->spec.profile ? stack->spec.profile->loads : NULL);
    deny_plugins(config, stack->spec.profile ? stack->spec.profile->denies : NULL);
    json_merge(config, json_at(stack->spec.subject, "setup.config"));
    json_merge(files, json_at(stack->spec.subject, "setup.files"));
    if (json_object_size(json_at(stack->spec.subject, "setup.files")))
        merge_template(stack, stack->env, J({"core": {"PYTHONPATH": "$puppets:$home/hidden"}}), NULL);
    if (stack->spec.config)
        json_merge(config, stack->spec.config);
    if (stack->spec.subject)
        add_english(config);
    /* A device's configuration names its own bus, which is not this stack's. */
    for (const char *const *key = (const char *const[]){"host", "port", "route", "ssl", NULL}; *key; key++)
        json_object_del(json_object_get(config, "websocket"), *key);
    json_object_set(files, "config/mycroft/mycroft.conf", config);
    add_bus_addresses(stack, files);

    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (!folder_make(text_of(stack, folders[i]), error))
            return false;
    if (!write_files(stack, files, error) || !puppets_install(text_of(stack, "puppets"), puppets, error))
        return false;
    for (guint i = 0; i < setups->len; i++) {
        const Setup *setup = setups->pdata[i];
        if (setup->prepare && !setup->prepare(stack, error))
            return false;
    }
    return true;
}

/* Nothing is inherited: no token, proxy, display or bus address of the user's reaches the stack. */
static const char private_environment[] = J({
    "PATH": "/usr/bin:/bin", "HOME": "$home", "TMPDIR": "$tmp",
    "XDG_CONFIG_HOME": "$config", "XDG_DATA_HOME": "$data", "XDG_STATE_HOME": "$state", "XDG_CACHE_HOME": "$cache",
    "XDG_CONFIG_DIRS": "$system", "XDG_DATA_DIRS": "$system", "XDG_RUNTIME_DIR": "$tmp",
    "OVOS_DISTRIBUTION_CONFIG": "$system/none.conf", "DBUS_SESSION_BUS_ADDRESS": "unix:path=$tmp/no-dbus",
    "PYTHONPATH": "$puppets", "CONFORM_PUPPET_SOCKET": "$home/puppets.sock",
    "http_proxy": "$nowhere", "https_proxy": "$nowhere", "no_proxy": "127.0.0.1,localhost"});

GStrv stack_environment(Stack *stack, const Service *service, const json_t *changes)
{
    json_auto_t *variables = template_json(private_environment, stack_lookup, stack, NULL);
    merge_template(stack, variables, PYTHON_START_VARIABLES, NULL);
    g_autofree char *tap = g_strconcat("tap_", service->name, NULL);
    json_object_set_new(variables, "CONFORM_SERVICE", json_string(service->name));
    json_object_set_new(variables, "CONFORM_BUS_PORT", json_deep_copy(stack_lookup(tap, stack)));
    json_object_set_new(variables, "MYCROFT_SYSTEM_CONFIG",
                        json_sprintf("%s/%s.conf", text_of(stack, "system"), service->name));
    json_object_set_new(variables, "CONFORM_IMPORTS",
                        json_sprintf("%s/%s.imports", stack->spec.home, service->name));
    if (stack->spec.debug)
        merge_template(stack, variables,
                       "{\"PYTHONBREAKPOINT\": \"conform_debugger.set_trace\", "
                       "\"CONFORM_DEBUGGER_SOCKET\": \"$home/" DEBUGGER_SOCKET "\"}",
                       NULL);
    if (!stack->spec.bridge)
        merge_template(stack, variables, J({"OVOS_BUS_MODERNIZE": "0", "OVOS_BUS_EMIT_LEGACY": "0"}), NULL);
    json_merge(variables, json_object_get(stack->env, service->name));
    json_merge(variables, changes);

    GStrv environment = g_new0(char *, 1);
    const char *name;
    json_t *value;
    json_object_foreach (variables, name, value) {
        g_autofree char *line = json_line(value);
        environment = g_environ_setenv(environment, name, json_string_value(value) ?: line, true);
    }
    return environment;
}

/* In the machine's network, any other port may be another stack's, or the user's own bus. */
static json_t *own_ports(Stack *stack)
{
    json_t *ports = json_array();
    pthread_mutex_lock(&stack->lock);
    EACH_MEMBER (name, value, stack->names)
        if (g_str_has_prefix(name, "port_") || g_str_has_prefix(name, "tap_"))
            json_array_append_new(ports, json_deep_copy(value));
    pthread_mutex_unlock(&stack->lock);
    return ports;
}

Descriptor stack_ruleset(Stack *stack, bool for_command, GError **error)
{
    const StackSpec *spec = &stack->spec;
    json_auto_t *read = json_deep_copy(for_command ? spec->command_readable : spec->readable);
    json_auto_t *write = json_pack("[s]", spec->home), *ports = spec->means.network ? NULL : own_ports(stack);
    return grant_ruleset(spec->means, &(Grant){read, write, ports}, error);
}
