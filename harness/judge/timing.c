/* Steps that must beat one of the stack's timers. One that came late shows nothing about its clause, and
 * either the machine or the stack is the cause. */
#include "judge/case.h"

double machine_lateness(Case *t, double from, double to)
{
    return t->target->lateness(t->target->stack, from, to);
}

bool came_within(Case *t, double since, double at, double seconds)
{
    if (at - since <= seconds)
        return true;
    if (at - since - machine_lateness(t, since, at) <= seconds)
        leave_void(t, (Voided){"the machine was late for a timed step",
                               .seq = (json_int_t)transcript_length(t->transcript)});
    return false;
}

void guard_timing(Case *t, double since, double seconds)
{
    await_own_probe(t);
    t->unheard_from = 0; /* the suite keeps its own time */
    if (came_within(t, since, now(), seconds))
        return;
    if (case_has_company(t)) {
        t->end = ATTEMPT_CROWDED;
        return;
    }
    Check *check = check_new(t, (Check){"the stack keeps up with a timed step", .control = true,
                                        .expected = text(t, "it has read the step within %g s", seconds)});
    conclude(t, check, "it took longer, and not for want of a processor", NULL);
}
