/* Noticing that a stack has gone wrong, and the thread that keeps watch on it and on the machine. */
#include "stack/private.h"

#include "base/clock.h"
#include "base/intern.h"

#define WATCH_SECONDS 0.1
#define SETTLED_SECONDS 1.0 /* after which a new sample says no more of a moment */

/* The bus client connects again after 5 s. */
#define GONE_SECONDS 10.0

#define STAYS "every service stays on the bus", "no service leaves it"

static const struct {
    const char *deed, *label, *expected;
} troubles[] = {
    [TROUBLE_DEATH] = {"died", "every service survives", "no service exits"},
    [TROUBLE_HANG] = {"stopped answering", "every service keeps answering", "no service hangs"},
    [TROUBLE_LEFT] = {"left the bus", STAYS},
    [TROUBLE_GONE] = {"left the bus for good", STAYS},
    [TROUBLE_LOST_LINK] = {"dropped the harness's connection", "the bus keeps its clients", "it drops none"},
    [TROUBLE_FLOOD] = {"the stack flooded the bus or its log", NULL, NULL},
    [TROUBLE_EXHAUSTION] = {"ran into a limit of this machine", NULL, NULL},
};

void trouble_declare(Stack *stack, TroubleKind kind, const Member *member, const char *detail)
{
    g_autofree char *tail = member ? member_log_tail(member) : NULL;
    g_autofree char *seen =
        g_strconcat(member ? member->service->name : "", member ? " " : "", troubles[kind].deed, NULL);
    g_autofree char *story = g_strconcat(seen, detail ?: "", ". ", tail, NULL);
    Trouble trouble = {kind,
                       member ? member->service : NULL,
                       intern(seen),
                       intern(story),
                       troubles[kind].label,
                       troubles[kind].expected};
    pthread_mutex_lock(&stack->lock);
    if (!stack->troubled)
        stack->trouble = trouble;
    stack->troubled = true;
    pthread_mutex_unlock(&stack->lock);
    transcript_wake(stack->transcript);
}

const Trouble *stack_trouble(Stack *stack)
{
    if (!stack->troubled && transcript_full(stack->transcript)) {
        g_autofree char *limits = g_strdup_printf(": over %d entries or %zu MB", TRANSCRIPT_MAX_ENTRIES,
                                                  TRANSCRIPT_MAX_BYTES >> 20);
        trouble_declare(stack, TROUBLE_FLOOD, NULL, limits);
    }
    return stack->troubled ? &stack->trouble : NULL;
}

/* A service misses whatever is sent while it is away, which fails a presence and passes an absence. Its going
 * can make the bus drop others, so only the first to leave is held to account. */
void trouble_note_link(Stack *stack, Member *member)
{
    bool connected = wire_tapped(stack->wire, member->service->name);
    pthread_mutex_lock(&stack->lock);
    if (member->connected && !connected && stack->booted && !stack->away) {
        stack->away = member;
        stack->away_since = clock_now();
    }
    member->connected = connected && !member->stopping;
    bool is_back = connected && stack->away == member, provoked = stack->provoked;
    if (is_back)
        stack->away = NULL;
    stack->was_left |= is_back;
    pthread_mutex_unlock(&stack->lock);
    if (is_back && !provoked)
        trouble_declare(stack, TROUBLE_LEFT, member, NULL);
}

void stack_provoke(Stack *stack)
{
    pthread_mutex_lock(&stack->lock);
    stack->provoked = true;
    pthread_mutex_unlock(&stack->lock);
}

bool stack_end_provocation(Stack *stack)
{
    pthread_mutex_lock(&stack->lock);
    stack->provoked = false;
    bool was_left = stack->was_left || stack->away;
    pthread_mutex_unlock(&stack->lock);
    return was_left;
}

static Member *away_since(Stack *stack, double *since)
{
    pthread_mutex_lock(&stack->lock);
    Member *away = stack->away;
    *since = stack->away_since;
    pthread_mutex_unlock(&stack->lock);
    return away;
}

/* One that is away is not hung: the watch decides what it is. */
void trouble_report_hang(Stack *stack, ServiceSet silent)
{
    EACH_SERVICE_OF (stack, member)
        if (silent & member->service->bit && !away_since(stack, &(double){0}))
            trouble_declare(stack, TROUBLE_HANG, member, NULL);
}

void trouble_report_lost_link(Stack *stack)
{
    if (!away_since(stack, &(double){0}))
        trouble_declare(stack, TROUBLE_LOST_LINK, &stack->members[0], NULL);
}

static void sample_lateness(Stack *stack, double lag)
{
    pid_t pids[G_N_ELEMENTS(stack->members)];
    size_t count = 0;
    EACH_SERVICE_OF (stack, member)
        count += (pids[count] = member->pid) != 0;
    double now = clock_now();
    lateness_sample(stack->lateness, pids, count, lag);
    stack->settled_at = now - SETTLED_SECONDS;
}

double stack_lateness(Stack *stack, double from, double to)
{
    if (to > stack->settled_at)
        sample_lateness(stack, 0);
    return lateness_between(stack->lateness, from, to);
}

void *trouble_keep_watch(void *data)
{
    Stack *stack = data;
    pthread_setname_np(pthread_self(), "watch");
    for (double lag = 0, since; !stack->closing;) {
        sample_lateness(stack, lag);
        const Member *away = away_since(stack, &since);
        double limit = GONE_SECONDS * MAX(1, stack->spec.time_scale), now = clock_now();
        if (away && !stack->troubled &&
            now - since - MIN(limit, lateness_between(stack->lateness, since, now)) > limit)
            trouble_declare(stack, TROUBLE_GONE, away, NULL);
        g_usleep((gulong)(WATCH_SECONDS * G_USEC_PER_SEC));
        lag = clock_now() - now - WATCH_SECONDS;
    }
    return NULL;
}
