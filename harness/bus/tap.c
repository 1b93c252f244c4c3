/* The relay between a service and the bus, and the faults that it plants. */
#include "bus/private.h"

typedef struct {
    lws_sorted_usec_list_t timer;
    Link *link;
    GString *frame;
} Delayed;

void tap_accept(Wire *wire, struct lws *socket)
{
    const char *service = lws_get_vhost_name(lws_get_vhost(socket));
    Link *link = link_new(wire, LINK_FROM_SERVICE, service, 0, NULL);
    link->other_half = link_new(wire, LINK_TO_BUS, service, wire->bus_port, BUS_ROUTE);
    link->other_half->other_half = link;
    lws_set_opaque_user_data(socket, link);
    link_opened(link, socket);
    link_dial(&link->other_half->retry);
}

void tap_relay(Link *to, const char *bytes, size_t size, bool binary)
{
    link_enqueue(to, bytes, size, binary);
    link_flush(to);
}

void delayed_free(void *data)
{
    g_string_free(((Delayed *)data)->frame, true);
    g_free(data);
}

static void relay_delayed(lws_sorted_usec_list_t *timer)
{
    Delayed *delayed = lws_container_of(timer, Delayed, timer);
    tap_relay(delayed->link, delayed->frame->str, delayed->frame->len, false);
    g_queue_remove(&delayed->link->wire->delayed, delayed);
    delayed_free(delayed);
}

void tap_relay_to_bus(Link *to, const GString *frame, bool binary)
{
    Wire *wire = to->wire;
    Tampering tampering = fault_apply(wire->fault, to->name, frame->str, frame->len);
    g_autofree char *replacement = tampering.replacement;
    if (tampering.delay > 0) {
        Delayed *delayed = g_new(Delayed, 1);
        *delayed = (Delayed){.link = to, .frame = g_string_new_len(frame->str, (gssize)frame->len)};
        g_queue_push_tail(&wire->delayed, delayed);
        lws_sul_schedule(wire->context, 0, &delayed->timer, relay_delayed,
                         (lws_usec_t)(tampering.delay * LWS_US_PER_SEC));
        return;
    }
    for (int i = 0; i < tampering.copies; i++)
        tap_relay(to, replacement ?: frame->str, replacement ? strlen(replacement) : frame->len, binary);
}

Link *wire_tapped(Wire *wire, const char *service)
{
    Link *newest = NULL;
    pthread_mutex_lock(&wire->lock);
    for (guint i = 0; i < wire->links->len; i++) {
        Link *link = wire->links->pdata[i];
        if (link->role == LINK_FROM_SERVICE && g_str_equal(link->name, service))
            newest = link;
    }
    pthread_mutex_unlock(&wire->lock);
    return newest;
}
