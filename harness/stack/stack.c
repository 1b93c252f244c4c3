#include "stack/private.h"

#include "base/clock.h"
#include "base/files.h"
#include "ovos/messages.h"
#include "ovos/twins.h"
#include "ovos/vitality.h"

#include <string.h>
#include <unistd.h>

#define BOOT_SECONDS 90.0
#define BOOT_PROBE_INTERVAL 0.05
#define QUICK_BOOT_SECONDS 5.0
#define QUIET_SECONDS 0.06
#define LONGEST_QUIETING 1.0

static void send_text(Stack *stack, const char *frame)
{
    link_send(wire_main(stack->wire), frame, strlen(frame), false);
}

void stack_send(Stack *stack, const char *type, const json_t *data, const json_t *context)
{
    json_auto_t *frame =
        json_pack("{s:s, s:o, s:o}", "type", type, "data", json_deep_copy(data) ?: json_object(), "context",
                  json_deep_copy(context) ?: json_object());
    g_autofree char *line = json_exact_line(frame);
    send_text(stack, line);
}

static Member *member_named(Stack *stack, const char *name)
{
    EACH_SERVICE_OF (stack, member)
        if (g_str_equal(member->service->name, name))
            return member;
    return NULL;
}

/* A puppet reports an exception that its service would have logged. */
static void on_puppet_value(const Entry *entry, void *stack)
{
    Member *member = strstr(entry->raw, "\"traceback\"") ? member_named(stack, entry->sender) : NULL;
    json_auto_t *report = member ? entry_parse(entry) : NULL;
    g_auto(TracebackReader) tracebacks = {0};
    EACH_ITEM (line, json_at(report, "traceback"))
        member_heed_line(member, &tracebacks, json_string_value(line) ?: "");
}

static void on_frame(const Entry *entry, void *data)
{
    Stack *stack = data;
    if (entry->kind == ENTRY_LINK && member_named(stack, entry->sender))
        trouble_note_link(stack, member_named(stack, entry->sender));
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

static const char *trouble_story(Stack *stack)
{
    return stack_trouble(stack) ? stack_trouble(stack)->story : NULL;
}

static double cpu_seconds(Stack *stack)
{
    double seconds = 0;
    EACH_SERVICE_OF (stack, member) {
        pid_t pid = member->pid;
        clockid_t clock;
        struct timespec used;
        if (pid && clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
            seconds += (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    }
    return seconds;
}

static bool report_slow_boot(Stack *stack, ServiceSet silent, double seconds, GError **error)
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
    EACH_SERVICE_OF (stack, member)
        if (!wire_tapped(stack->wire, member->service->name))
            services &= ~member->service->bit;
    return services;
}

static bool await_readiness(Stack *stack, GError **error)
{
    double seconds = BOOT_SECONDS * stack->spec.time_scale, started = clock_now(), next_probe = 0;
    for (;;) {
        unsigned long pulse = transcript_pulse(stack->transcript);
        ServiceSet silent = stack_silent(stack, stack->spec.services, 1);
        if (stack_trouble(stack))
            return fail_trouble(error, "while booting, %s", trouble_story(stack));
        if (!silent) {
            usage_note_boot(stack, started);
            return true;
        }
        if (clock_now() > started + seconds && !stack->spec.debug)
            return report_slow_boot(stack, silent, seconds, error);
        /* A probe that comes before its service listens is lost. */
        if (clock_now() >= next_probe) {
            ServiceSet listening = silent & BUS ?: connected_of(stack, silent);
            if (listening)
                stack_probe(stack, listening);
            next_probe = clock_now() + boot_probe_interval(clock_now() - started);
        }
        transcript_wait(stack->transcript, pulse, NULL, NULL, next_probe);
    }
}

static bool connect_members(Stack *stack, GError **error)
{
    int bus_port = (int)json_integer_value(stack_lookup("port_bus", stack));
    stack->wire = wire_new(
        &(WireSpec){stack->transcript, bus_port, BUS_ROUTE, stack->spec.fault, on_frame, stack}, error);
    if (!stack->wire)
        return false;
    EACH_SERVICE_OF (stack, member) {
        const Service *service = member->service;
        int port = service->bit == BUS ? bus_port : wire_add_tap(stack->wire, service->name, error);
        if (!port)
            return false;
        g_autofree char *name = g_strconcat("tap_", service->name, NULL);
        stack_define(stack, name, json_integer(port));
    }
    g_autofree char *socket_path = g_build_filename(stack->spec.home, "puppets.sock", NULL);
    stack->calls = calls_new(socket_path, stack->transcript, on_puppet_value, stack, error);
    return stack->calls != NULL;
}

static bool start_members(Stack *stack, GError **error)
{
    if (!wire_start(stack->wire, error))
        return false;
    EACH_SERVICE_OF (stack, member)
        if (member->service->companion[0] && !companion_start(member, error))
            return false;
    EACH_SERVICE_OF (stack, member)
        if (member->service->probes[0] && !member_start(member, NULL, error))
            return false;
    return true;
}

static bool start_watch(Stack *stack, GError **error)
{
    int failure = pthread_create(&stack->watch, NULL, trouble_keep_watch, stack);
    stack->booted = !failure;
    return !failure ||
           fail_trouble(error, "cannot start a thread to watch the stack: %s", g_strerror(failure));
}

Stack *stack_boot(const StackSpec *spec, GError **error)
{
    Stack *stack = g_new(Stack, 1);
    *stack = (Stack){.spec = *spec,
                     .transcript = transcript_new(is_legacy_twin),
                     .env = json_object(),
                     .answers = json_object(),
                     .names = json_object(),
                     .lateness = lateness_new(),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .reserved_sockets = g_array_new(false, false, sizeof(int))};
    for (const Service *const *service = service_table; *service; service++)
        if (spec->services & (*service)->bit)
            stack->members[stack->member_count++] = (Member){.stack = stack, .service = *service};
    home_define_names(stack);
    if (!folder_make(spec->home, error) || !folder_make(spec->log_folder, error) ||
        !connect_members(stack, error) || !home_furnish(stack, error) ||
        (spec->debug && !debug_start(stack, error)) || !start_members(stack, error) ||
        !await_readiness(stack, error) || !start_watch(stack, error))
        g_clear_pointer(&stack, stack_free);
    return stack;
}

void stack_await_quiet(Stack *stack)
{
    for (double deadline = clock_now() + LONGEST_QUIETING; !stack_trouble(stack) && clock_now() < deadline;) {
        size_t length = transcript_length(stack->transcript);
        double cpu = cpu_seconds(stack);
        g_usleep((gulong)(QUIET_SECONDS * G_USEC_PER_SEC));
        if (transcript_length(stack->transcript) == length && cpu_seconds(stack) - cpu < QUIET_SECONDS / 10)
            return;
    }
}

void stack_free(Stack *stack)
{
    stack->closing = true;
    /* The bus goes last, so that no service logs its loss. */
    for (size_t i = stack->member_count; i-- > 0;)
        member_stop(&stack->members[i]);
    EACH_SERVICE_OF (stack, member)
        process_free(member->companion);
    if (stack->booted)
        pthread_join(stack->watch, NULL);
    debug_stop(stack);
    if (stack->wire)
        wire_free(stack->wire);
    if (stack->calls)
        calls_free(stack->calls);
    transcript_free(stack->transcript);
    for (guint i = 0; i < stack->reserved_sockets->len; i++)
        close(g_array_index(stack->reserved_sockets, int, i));
    g_array_unref(stack->reserved_sockets);
    tree_remove(stack->spec.home);
    json_decref(stack->boot);
    json_decref(stack->env);
    json_decref(stack->answers);
    json_decref(stack->names);
    lateness_free(stack->lateness);
    g_free(stack);
}

const StackSpec *stack_spec(const Stack *stack)
{
    return &stack->spec;
}

Target stack_target(Stack *stack)
{
    return (Target){.stack = stack,
                    .transcript = stack->transcript,
                    .calls = stack->calls,
                    .home = stack->spec.home,
                    .debugging = stack->spec.debug != NULL,
                    .time_scale = stack->spec.time_scale,
                    .most_turns = TURN_BUDGET,
                    .look_up = stack_lookup,
                    .package_of = service_package,
                    .send = send_text,
                    .probe = stack_probe,
                    .share_probe = stack_share_probe,
                    .silent = stack_silent,
                    .cpu_seconds = cpu_seconds,
                    .lateness = stack_lateness,
                    .trouble = trouble_story,
                    .report_hang = trouble_report_hang,
                    .report_lost_link = trouble_report_lost_link,
                    .given_sign_of_life = given_sign_of_life,
                    .callers_of = services_calling,
                    .without_puppets = json_object_size(stack->spec.commands) ? stack_without_puppets : NULL};
}
