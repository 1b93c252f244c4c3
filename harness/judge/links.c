/* An older bus client meets a frame that it cannot read by leaving the bus for 5 s. It misses whatever is
 * sent meanwhile, which fails a presence and passes an absence in cases that had no part in it. */
#include "judge/case.h"

#define LASTING_DROPS 3

void await_dropped_links(Case *t)
{
    for (const Service *const *service = service_table; *service; service++)
        if ((*service)->bit & t->info.needs & ~BUS && !wire_tapped(stack_wire(t->stack), (*service)->name))
            await_ready(t);
}

/* The service that closed a connection last since the case began, or NULL. */
static const Service *last_to_drop(Case *t, size_t *drops)
{
    const Service *last = NULL;
    const Entry *entry;
    for (size_t seq = t->first_seq; (entry = transcript_at(t->transcript, seq)); seq++) {
        if (entry->kind == ENTRY_LINK && g_str_equal(entry->type, "closed") && service_named(entry->sender)) {
            *drops = last == service_named(entry->sender) ? *drops + 1 : 1;
            last = service_named(entry->sender);
        }
    }
    return last;
}

void refuse_dropped_links(Case *t, G_GNUC_UNUSED void *data)
{
    const Service *service = t->end == ATTEMPT_INTERRUPTED ? NULL : last_to_drop(t, &(size_t){0});
    if (!service)
        return;
    t->end = ATTEMPT_VOID;
    case_leave(t, "error", text(t, "%s dropped its connection to the bus", service->name));
}

bool service_left_the_bus(Case *t)
{
    return !t->killed_a_service && last_to_drop(t, &(size_t){0});
}

void blame_lasting_drops(Case *t, ServiceSet silent)
{
    size_t drops = 0;
    const Service *service = last_to_drop(t, &drops);
    if (t->killed_a_service || drops < LASTING_DROPS || !(silent & service->bit))
        return;
    const Check *check =
        check_new(t, "every service stays on the bus", "no service keeps leaving it", NULL, NULL);
    json_t *finding =
        finding_new(t, check, text(t, "%s leaves it each time that it connects", service->name), NULL);
    json_object_update_new(finding,
                           json_pack("{s:s, s:s}", "sender", service->name, "package", service->package));
    json_array_append_new(json_object_get(t->record, "findings"), finding);
    case_leave(t, "judged", NULL);
}
