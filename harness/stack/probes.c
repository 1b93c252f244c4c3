/* Readiness probes: a service that has answered one has read all that the bus delivered before it. */
#include "stack/private.h"

/* Under the stack's lock, as are the next two. */
static bool is_probed(const Member *member)
{
    return !member->stopping && member->service->probes[0];
}

static unsigned send_probe(Stack *stack, ServiceSet services)
{
    unsigned number = ++stack->probes;
    if (stack->probe_is_owed)
        services = stack->spec.services;
    if (services == stack->spec.services)
        stack->shared_probe = number;
    stack->probe_is_owed = false;
    json_auto_t *context = probe_context(number);
    bool sent = false;
    EACH_SERVICE_OF (stack, member) {
        if (member->service->bit == BUS || !(services & member->service->bit) || !is_probed(member))
            continue;
        for (const char *const *probe = member->service->probes; *probe; probe++)
            if (!member->probe || member->probe == *probe)
                stack_send(stack, *probe, NULL, context);
        sent = true;
    }
    if (!sent)
        stack_send(stack, stack->members[0].service->probes[0], NULL, context);
    return number;
}

static unsigned answered_by_all(Stack *stack)
{
    unsigned number = UINT_MAX;
    EACH_SERVICE_OF (stack, member)
        number = MIN(number, is_probed(member) ? member->answered : UINT_MAX);
    return number;
}

void probes_note(Stack *stack, const Entry *entry)
{
    json_auto_t *frame = entry_parse(entry);
    unsigned number = (unsigned)json_integer_value(json_at(frame, "context." PROBE_KEY));
    pthread_mutex_lock(&stack->lock);
    unsigned before = answered_by_all(stack);
    EACH_SERVICE_OF (stack, member) {
        const Service *service = member->service;
        /* The bus answers by delivering one. */
        const char *probe = service->bit == BUS                         ? service->probes[0]
                            : g_str_equal(entry->sender, service->name) ? probe_answered(service, frame)
                                                                        : NULL;
        if (probe) {
            member->answered = MAX(member->answered, number);
            member->probe = member->probe ?: probe;
        }
    }
    unsigned answered = answered_by_all(stack);
    if (stack->probe_is_owed && answered >= stack->shared_probe)
        send_probe(stack, stack->spec.services);
    pthread_mutex_unlock(&stack->lock);
    if (answered > before)
        transcript_wake(stack->transcript);
}

unsigned stack_probe(Stack *stack, ServiceSet services)
{
    pthread_mutex_lock(&stack->lock);
    unsigned number = send_probe(stack, services);
    pthread_mutex_unlock(&stack->lock);
    return number;
}

unsigned stack_share_probe(Stack *stack)
{
    pthread_mutex_lock(&stack->lock);
    stack->probe_is_owed = true;
    unsigned number = stack->probes + 1;
    if (answered_by_all(stack) >= stack->shared_probe)
        send_probe(stack, stack->spec.services);
    pthread_mutex_unlock(&stack->lock);
    return number;
}

ServiceSet stack_silent(Stack *stack, ServiceSet services, unsigned probe)
{
    ServiceSet silent = 0;
    pthread_mutex_lock(&stack->lock);
    EACH_SERVICE_OF (stack, member)
        if (is_probed(member) && member->answered < probe)
            silent |= member->service->bit;
    pthread_mutex_unlock(&stack->lock);
    return silent & services;
}
