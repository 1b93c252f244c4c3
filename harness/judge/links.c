/* An older bus client meets a frame that it cannot read by leaving the bus for 5 s. It misses whatever is
 * sent meanwhile, which fails a presence and passes an absence in cases that had no part in it. */
#include "judge/case.h"

void await_dropped_links(Case *t)
{
    for (const Service *const *service = service_table; *service; service++)
        if (wire_tap_state(stack_wire(t->stack), (*service)->name) == TAP_CLOSED)
            await_ready(t);
}

void refuse_dropped_links(Case *t, G_GNUC_UNUSED void *data)
{
    const Entry *entry;
    for (size_t seq = t->first_seq;
         t->end != ATTEMPT_INTERRUPTED && (entry = transcript_at(t->transcript, seq)); seq++) {
        if (entry->kind == ENTRY_LINK && g_str_equal(entry->type, "closed") && service_named(entry->sender)) {
            t->end = ATTEMPT_VOID;
            case_leave(t, "error", text(t, "%s dropped its connection to the bus", entry->sender));
        }
    }
}
