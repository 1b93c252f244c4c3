#include "stack/private.h"

#include "base/clock.h"
#include "base/files.h"
#include "ovos/twins.h"

#include <string.h>
#include <unistd.h>

#define BOOT_SECONDS 90.0
#define BOOT_PROBE_INTERVAL 0.05
#define QUICK_BOOT_SECONDS 5.0

void stack_send(Stack *stack, const char *type, const json_t *data, const json_t *context)
{
    json_auto_t *frame =
        json_pack("{s:s, s:o, s:o}", "type", type, "data", json_deep_copy(data) ?: json_object(), "context",
                  json_deep_copy(context) ?: json_object());
    g_autofree char *line = json_exact_line(frame);
    link_send(wire_main(stack->wire), line, strlen(line), false);
}

static void on_frame(const Entry *entry, void *data)
{
    Stack *stack = data;
    if (entry->kind != ENTRY_BUS)
        return;
    if (entry->probe)
        probes_note(stack, entry);
    const json_t *answer = json_object_get(stack->answers, entry->type);
    if (!json_is_object(answer) || g_str_equal(entry->sender, HARNESS_SENDER))
        return;
    const Service *real = service_named(json_text_at(answer, "unless"));
    json_auto_t *frame = entry_parse(entry);
    if (!real || !(stack->spec.services & real->bit))
        stack_send(stack, json_text_at(answer, "type"), json_at(answer, "data"), json_at(frame, "context"));
}

const char *stack_trouble(Stack *stack)
{
    bool full = transcript_full(stack->transcript);
    pthread_mutex_lock(&stack->lock);
    if (full && !stack->trouble)
        stack->trouble = g_strdup_printf("the stack flooded the bus or its log: over %d entries or %zu MB",
                                         TRANSCRIPT_MAX_ENTRIES, TRANSCRIPT_MAX_BYTES >> 20);
    const char *trouble = stack->trouble;
    pthread_mutex_unlock(&stack->lock);
    return trouble;
}

const Service *stack_casualty(Stack *stack)
{
    return stack_trouble(stack) ? stack->casualty : NULL;
}

double stack_cpu_seconds(Stack *stack, double max_age)
{
    double now = clock_now(), seconds = 0;
    if (now - stack->cpu_read_at < max_age)
        return stack->cpu_seconds;
    EACH_MEMBER (stack, member) {
        struct timespec used;
        if (member->process && clock_gettime(member->cpu_clock, &used) == 0)
            seconds += (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    }
    stack->cpu_seconds = seconds;
    stack->cpu_read_at = now;
    return seconds;
}

static bool report_hang(Stack *stack, ServiceSet silent, double seconds, GError **error)
{
    Member *member = stack->members;
    while (!(silent & member->service->bit))
        member++;
    g_autofree char *tail = member_log_tail(member);
    return fail_trouble(error, "%s was not ready after %g s. %s", member->service->name, seconds, tail);
}

/* A slow service would spend its boot reading probes, and still be behind on them when its cases start. */
static double boot_probe_interval(double waited)
{
    return BOOT_PROBE_INTERVAL * (1 + MAX(0, waited - QUICK_BOOT_SECONDS));
}

static ServiceSet connected_of(Stack *stack, ServiceSet services)
{
    EACH_MEMBER (stack, member)
        if (!wire_tapped(stack->wire, member->service->name))
            services &= ~member->service->bit;
    return services;
}

static bool await_readiness(Stack *stack, GError **error)
{
    double seconds = BOOT_SECONDS * stack->spec.time_scale, deadline = clock_now() + seconds, next_probe = 0;
    for (;;) {
        unsigned long pulse = transcript_pulse(stack->transcript);
        ServiceSet silent = stack_silent(stack, stack->spec.services, 1);
        if (stack_trouble(stack))
            return fail_trouble(error, "while booting, %s", stack_trouble(stack));
        if (!silent)
            return true;
        if (clock_now() > deadline)
            return report_hang(stack, silent, seconds, error);
        /* A probe that comes before its service listens is lost. */
        if (clock_now() >= next_probe) {
            ServiceSet listening = silent & BUS ?: connected_of(stack, silent);
            if (listening)
                stack_probe(stack, listening);
            next_probe = clock_now() + boot_probe_interval(clock_now() - (deadline - seconds));
        }
        transcript_wait(stack->transcript, pulse, NULL, NULL, next_probe);
    }
}

static bool connect_members(Stack *stack, GError **error)
{
    int bus_port = (int)json_integer_value(stack_lookup("port_bus", stack));
    stack->wire = wire_new(
        &(WireSpec){stack->transcript, bus_port, "/core", stack->spec.fault, on_frame, stack}, error);
    if (!stack->wire)
        return false;
    EACH_MEMBER (stack, member) {
        const Service *service = member->service;
        int port = service->bit == BUS ? bus_port : wire_add_tap(stack->wire, service->name, error);
        if (!port)
            return false;
        g_autofree char *name = g_strconcat("tap_", service->name, NULL);
        stack_define(stack, name, json_integer(port));
    }
    g_autofree char *socket_path = g_build_filename(stack->spec.home, "puppets.sock", NULL);
    stack->calls = calls_new(socket_path, stack->transcript, error);
    return stack->calls != NULL;
}

static bool start_members(Stack *stack, GError **error)
{
    if (!wire_start(stack->wire, error))
        return false;
    EACH_MEMBER (stack, member)
        if (!member_start(member, NULL, error))
            return false;
    return true;
}

Stack *stack_boot(const StackSpec *spec, GError **error)
{
    Stack *stack = g_new(Stack, 1);
    *stack = (Stack){.spec = *spec,
                     .transcript = transcript_new(is_legacy_twin),
                     .env = json_object(),
                     .answers = json_object(),
                     .names = json_object(),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .reserved_sockets = g_array_new(false, false, sizeof(int))};
    for (const Service *const *service = service_table; *service; service++)
        if (spec->services & (*service)->bit)
            stack->members[stack->member_count++] = (Member){.stack = stack, .service = *service};
    home_define_names(stack);
    if (!folder_make(spec->home, error) || !folder_make(spec->log_folder, error) ||
        !connect_members(stack, error) || !home_furnish(stack, error) || !start_members(stack, error) ||
        !await_readiness(stack, error))
        g_clear_pointer(&stack, stack_free);
    return stack;
}

void stack_free(Stack *stack)
{
    /* The bus goes last, so that no service logs its loss. */
    for (size_t i = stack->member_count; i-- > 0;)
        member_stop(&stack->members[i]);
    g_slist_free_full(stack->adopted, (GDestroyNotify)process_free);
    if (stack->wire)
        wire_free(stack->wire);
    if (stack->calls)
        calls_free(stack->calls);
    transcript_free(stack->transcript);
    for (guint i = 0; i < stack->reserved_sockets->len; i++)
        close(g_array_index(stack->reserved_sockets, int, i));
    g_array_unref(stack->reserved_sockets);
    tree_remove(stack->spec.home);
    json_decref(stack->env);
    json_decref(stack->answers);
    json_decref(stack->names);
    g_free(stack->trouble);
    g_free(stack);
}

void stack_adopt(Stack *stack, Process *process)
{
    stack->adopted = g_slist_prepend(stack->adopted, process);
}

void stack_kill_service(Stack *stack, const Service *service)
{
    EACH_MEMBER (stack, member)
        if (member->service == service)
            member_stop(member);
}

bool stack_start_service(Stack *stack, const Service *service, const json_t *environment, GError **error)
{
    EACH_MEMBER (stack, member)
        if (member->service == service && !member->process)
            return member_start(member, environment, error);
    return fail_trouble(error, "%s is running, or is not part of this stack", service->name);
}

const StackSpec *stack_spec(const Stack *stack)
{
    return &stack->spec;
}

Transcript *stack_transcript(const Stack *stack)
{
    return stack->transcript;
}

Wire *stack_wire(const Stack *stack)
{
    return stack->wire;
}

Calls *stack_calls(const Stack *stack)
{
    return stack->calls;
}
