/* Every wait of a case. Waiting is also when its untaken calls are answered and the stack's death is noticed.
 */
#include "judge/case.h"

#define PROBE_SECONDS 20.0
#define PROBE_REPEAT_SECONDS 1.0
#define BOOT_SECONDS 90.0

/* On a loaded machine a busy stack is merely slow, so a wait is given up only after a grace time in which the
 * services used less than this share of a core, or after this much longer. */
#define RESTING_CPU_SHARE 0.04
#define BUSY_SECONDS 15.0
#define REST_SECONDS 0.2
#define RESTED_SHARE 0.15

/* With no limit at all, a check whose frame does not come would never fail. */
#define DEBUGGING_SECONDS 30.0

double now(void)
{
    return clock_now();
}

double unix_time(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

typedef struct {
    const Case *t;
    const Wait *wait;
} Sleeper;

static bool is_worth_waking_for(const Entry *entry, void *data)
{
    const Case *t = ((Sleeper *)data)->t;
    const Wait *wait = ((Sleeper *)data)->wait;
    if (entry->kind == ENTRY_BUS && !wait->any_entry && entry->tag && !g_str_has_prefix(entry->tag, t->token))
        return false;
    bool heeded = wait->kinds & 1U << entry->kind && (!wait->heeds || wait->heeds(t, entry, wait->data));
    if (heeded && wait->any_entry)
        return true;
    heeded = heeded || (entry->kind == ENTRY_CALL && !wait->keep_calls) || turns_heed(t, entry);
    return heeded && entry_mentions(entry, t->token);
}

bool wait_until(Case *t, const Wait *wait, double deadline)
{
    for (;;) {
        unsigned long pulse = transcript_pulse(t->transcript);
        size_t seen = transcript_length(t->transcript);
        bool late = now() >= deadline;
        leave_if_troubled(t);
        turns_update(t);
        if (wait->holds && wait->holds(t, wait->data))
            return true;
        if (late)
            return false;
        /* A later call may have followed the very thing awaited, and be the next that the suite takes. */
        if (!wait->keep_calls)
            calls_answer_untaken(t, seen);
        transcript_wait(t->transcript, pulse, is_worth_waking_for, &(Sleeper){t, wait}, deadline);
    }
}

static bool probe_answered(Case *t, void *probe)
{
    return !t->target->silent(t->target->stack, t->plan.info.needs, *(unsigned *)probe);
}

/* A service that is starting or reconnecting loses a probe, so it is sent again. The time that the machine
 * took away does not count towards a hang, up to as much again. */
static void probe_until_answered(Case *t, unsigned probe, double interval, double seconds, bool keep_calls)
{
    const Target *target = t->target;
    double since = now(), limit = case_scaled(t, seconds);
    while (!wait_until(t, &(Wait){probe_answered, &probe, .keep_calls = keep_calls}, now() + interval)) {
        ServiceSet silent = target->silent(target->stack, t->plan.info.needs, probe);
        if (silent && !target->debugging && now() - since > limit &&
            now() - since > limit + MIN(limit, machine_lateness(t, since, now())))
            target->report_hang(target->stack, silent);
        else if (silent)
            target->probe(target->stack, silent);
    }
}

void await_probe(Case *t, bool keep_calls)
{
    probe_until_answered(t, t->target->share_probe(t->target->stack), PROBE_REPEAT_SECONDS, PROBE_SECONDS,
                         keep_calls);
}

void await_own_probe(Case *t)
{
    probe_until_answered(t, t->target->probe(t->target->stack, t->plan.info.needs), PROBE_REPEAT_SECONDS,
                         PROBE_SECONDS, true);
}

void await_ready(Case *t)
{
    probe_until_answered(t, t->target->probe(t->target->stack, t->plan.info.needs), REACTION_SECONDS,
                         BOOT_SECONDS, false);
}

static bool scope_has_ended(Case *t, const Scope *scope)
{
    return scope && scope->ends && scope_next(t, scope->whole ?: scope, scope->ends, &(size_t){0});
}

bool wait_patiently(Case *t, const Wait *wait, const Scope *scope)
{
    if (wait_until(t, wait, 0))
        return true;
    bool long_wait = t->patience > PATIENCE_SECONDS;
    if (t->stack_rested && !long_wait)
        return false;

    double seconds = t->target->debugging ? MAX(t->patience, DEBUGGING_SECONDS) : t->patience;
    double grace = case_scaled(t, GRACE_SECONDS), patience = now() + case_scaled(t, seconds) - grace / 2;
    for (bool done = false; !done;) {
        bool ended = !long_wait && scope_has_ended(t, scope);
        double cpu = t->target->cpu_seconds(t->target->stack);
        if (wait_until(t, wait, now() + grace))
            return true;
        bool resting = t->target->cpu_seconds(t->target->stack) - cpu < RESTING_CPU_SHARE * grace;
        done = resting ? ended || now() > patience : now() > patience + case_scaled(t, BUSY_SECONDS);
    }
    /* Silence from a service that hangs says nothing about the clause. */
    await_probe(t, wait->keep_calls);
    t->stack_rested = !wait_until(t, wait, now() + REACTION_SECONDS);
    t->unheard_from = 0;
    return !t->stack_rested;
}

void allow_seconds(Case *t, double seconds)
{
    t->patience = MAX(seconds, PATIENCE_SECONDS);
    t->stack_rested = false;
}

void let_time_pass(Case *t, double seconds)
{
    wait_until(t, &(Wait){0}, now() + seconds);
    t->unheard_from = 0; /* the suite keeps its own time */
    t->stack_rested = false;
}

static void probe_and_pause(Case *t, double seconds)
{
    await_probe(t, false);
    wait_until(t, &(Wait){0}, now() + case_scaled(t, seconds));
    t->unheard_from = 0;
}

void let_stack_react(Case *t)
{
    probe_and_pause(t, REACTION_SECONDS);
    t->stack_rested = false;
}

void let_stack_finish(Case *t)
{
    probe_and_pause(t, GRACE_SECONDS);
}

bool let_stack_rest(Case *t, double seconds)
{
    for (double deadline = now() + case_scaled(t, seconds); now() < deadline;) {
        await_probe(t, false);
        double since = now(), cpu = t->target->cpu_seconds(t->target->stack);
        let_time_pass(t, case_scaled(t, REST_SECONDS));
        /* A thread that waited for a core had work to do. */
        double wanted = t->target->cpu_seconds(t->target->stack) - cpu;
        if (wanted <
            RESTED_SHARE * (now() - since - MIN(machine_lateness(t, since, now()), (now() - since) * 0.8)))
            return true;
    }
    return false;
}

void note_reaction(Case *t, size_t seq)
{
    if (seq + 1 >= t->unheard_from)
        t->unheard_from = 0;
}

void await_reaction(Case *t)
{
    if (t->unheard_from && !t->back_to_back)
        let_stack_react(t);
}

void back_to_back(Case *t, bool on)
{
    await_reaction(t);
    t->back_to_back += on ? 1 : -1;
}
