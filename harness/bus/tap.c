/* The relay between a service and the bus, and the faults that it plants. */
#include "bus/private.h"

typedef struct {
    lws_sorted_usec_list_t timer;
    Link *to;
    bool binary;
    size_t size;
    char frame[];
} Delayed;

/* The bus is asked for the route that the service asked for. */
Link *tap_accept(Wire *wire, struct lws *socket)
{
    const char *service = lws_get_vhost_name(lws_get_vhost(socket));
    char route[256] = "/";
    lws_hdr_copy(socket, route, sizeof route, WSI_TOKEN_GET_URI);
    Link *link = link_new(wire, LINK_FROM_SERVICE, service, 0, NULL);
    link->other_half = link_new(wire, LINK_TO_BUS, service, wire->spec.bus_port, route);
    link->other_half->other_half = link;
    link_add(link);
    link_add(link->other_half);
    wire_call_attention(wire);
    return link;
}

static void pass_on(Link *to, const char *bytes, size_t size, bool binary)
{
    link_enqueue(to, bytes, size, binary);
    link_attend(to);
}

static void release_delayed(lws_sorted_usec_list_t *timer)
{
    g_autofree Delayed *delayed = lws_container_of(timer, Delayed, timer);
    g_queue_remove(&delayed->to->wire->delayed, delayed);
    pass_on(delayed->to, delayed->frame, delayed->size, delayed->binary);
}

static void delay(Link *to, const GString *frame, bool binary, double seconds)
{
    Delayed *delayed = g_malloc(sizeof(Delayed) + frame->len);
    *delayed = (Delayed){.to = to, .binary = binary, .size = frame->len};
    memcpy(delayed->frame, frame->str, frame->len);
    g_queue_push_tail(&to->wire->delayed, delayed);
    lws_sul_schedule(to->wire->context, 0, &delayed->timer, release_delayed,
                     (lws_usec_t)(seconds * LWS_US_PER_SEC));
}

void tap_relay(Link *from, const GString *frame, bool binary)
{
    const Fault *fault = from->role == LINK_FROM_SERVICE ? from->wire->spec.fault : NULL;
    Tampering tampering = fault_apply(fault, from->name, frame->str, frame->len);
    g_autofree char *replacement = tampering.replacement;
    if (tampering.delay > 0)
        delay(from->other_half, frame, binary, tampering.delay);
    else if (replacement)
        pass_on(from->other_half, replacement, strlen(replacement), binary);
    else
        for (int i = 0; i < tampering.copies; i++)
            pass_on(from->other_half, frame->str, frame->len, binary);
}
