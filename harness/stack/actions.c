#include "stack/actions.h"

#include "judge/case.h"
#include "stack/private.h"

#include <string.h>

#define MARKER J({"type": "conform.marker", "context": {"conform_probe": 0}})

WORKAROUND(pause_after_closing, "bus-drops-sender-while-another-closes");

/* No event says when the bus has finished closing a connection. */
static void let_bus_forget_client(Case *t)
{
    wait_until(t, &(Wait){.keep_calls = true}, now() + case_scaled(t, REACTION_SECONDS));
}

static Stack *provoke(Case *t)
{
    if (!t->plan.info.alone)
        cannot_judge(t, "only a case that runs alone may send raw frames, or stop or start a service");
    await_reaction(t);
    stack_provoke(t->target->stack);
    return t->target->stack;
}

static Member *provoke_service(Case *t, ServiceSet service)
{
    Stack *stack = provoke(t);
    EACH_SERVICE_OF (stack, member)
        if (member->service->bit == service)
            return member;
    cannot_judge(t, "the case does not say that it needs this service");
}

typedef struct {
    const char *link;
    size_t cursor;
} Delivery;

/* The marker follows the frame on its connection: by its return, the bus has dealt with the frame. */
static bool delivered_or_dropped(Case *t, void *data)
{
    Delivery *delivery = data;
    for (const Entry *entry; (entry = transcript_at(t->transcript, delivery->cursor)); delivery->cursor++)
        if (g_str_equal(entry->raw, MARKER) ||
            (g_str_equal(entry->sender, delivery->link) && g_str_equal(entry->type, "closed")))
            return true;
    return false;
}

static Scope *open_raw_stimulus(Case *t)
{
    Scope *scope = open_stimulus(t, "");
    let(t, "tag", filling_of_text(t, scope->tag).value);
    return scope;
}

Scope *emit_raw(Case *t, const char *template)
{
    Stack *stack = provoke(t);
    Scope *scope = open_raw_stimulus(t);
    const char *frame = expand(t, template);
    if (!stack->spare || link_is_closed(stack->spare))
        stack->spare = wire_connect_spare(stack->wire, text(t, "spare-%s", scope->tag));
    Delivery delivery = {link_name(stack->spare), transcript_length(t->transcript)};
    note_sent(t, frame);
    link_send(stack->spare, frame, strlen(frame), false);
    link_send(stack->spare, MARKER, strlen(MARKER), false);
    if (!wait_patiently(t,
                        &(Wait){delivered_or_dropped, &delivery, 1U << ENTRY_BUS | 1U << ENTRY_LINK,
                                .any_entry = true, .keep_calls = true},
                        NULL))
        cannot_judge(t, "the bus neither delivered a frame nor dropped its sender");
    let_bus_forget_client(t);
    return scope;
}

Scope *emit_past_bus(Case *t, ServiceSet service, const char *template)
{
    const Member *member = provoke_service(t, service);
    Link *tapped;
    while (!(tapped = wire_tapped(member->stack->wire, member->service->name)))
        await_ready(t);
    Scope *scope = open_raw_stimulus(t);
    const char *frame = note_frame_sent(t, parse(t, template));
    note_unheard(t);
    link_send(tapped, frame, strlen(frame), false);
    return scope;
}

void kill_service(Case *t, ServiceSet service)
{
    Member *member = provoke_service(t, service);
    if (service == BUS) {
        t->stopped_bus = true;
        wire_refuse_services(member->stack->wire);
    }
    member_stop(member);
    note_sent(t, text(t, "SIGKILL to %s", member->service->name));
    let_bus_forget_client(t);
}

void start_service(Case *t, ServiceSet service, const char *environment)
{
    Member *member = provoke_service(t, service);
    if (member->process)
        cannot_judge(t, "%s is running already", member->service->name);
    GError *error = NULL;
    if (!member_start(member, parse(t, environment ?: "{}"), &error))
        case_fail_with(t, error);
    note_names_sent(t, expand(t, environment ?: ""));
    note_sent(t, text(t, "start of %s", member->service->name));
}

bool service_is_running(Case *t, ServiceSet service)
{
    EACH_SERVICE_OF (t->target->stack, member)
        if (member->service->bit == service)
            return member->pid != 0;
    return false;
}

void connect_socket(Case *t, const char *name, const char *port, const char *route)
{
    const Scope *since = watch_stack(t);
    t->stack_rested = false;
    int number = (int)g_ascii_strtoll(expand(t, port), NULL, 10);
    case_own(t, wire_connect(t->target->stack->wire, name, number, route), (GDestroyNotify)link_close);
    given(t, text(t, "%s accepts a connection", name), since, text(t, "link opened from %s", name));
}

bool judges_subject(Case *t)
{
    return t->target->stack->spec.subject != NULL;
}

const json_t *subject_of(Case *t)
{
    return t->target->stack->spec.subject;
}

const json_t *users_config(Case *t)
{
    return t->target->stack->spec.config;
}

double timeout_scale(Case *t)
{
    return case_scaled(t, 1);
}

const char *clause_of(Case *t)
{
    return t->plan.suite->clause;
}
