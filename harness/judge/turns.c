/* The budget of turns. A case takes all the places that it declares at once, so two cases cannot each hold
 * half of what they need. */
#include "judge/case.h"

#define QUEUE_SECONDS 600.0

/* Under the court's lock, which keeps the case in the queue alive. */
static void wake_next(Case *t)
{
    const Case *next = g_queue_peek_head(&t->court->turn_queue);
    if (next && t->court->turns_free >= next->info.turns)
        transcript_wake(t->transcript);
}

void turns_give_up(Case *t)
{
    pthread_mutex_lock(&t->court->lock);
    g_queue_remove(&t->court->turn_queue, t);
    t->court->turns_free += t->turns_held;
    t->turns_held = 0;
    wake_next(t);
    pthread_mutex_unlock(&t->court->lock);
}

void turns_update(Case *t)
{
    for (guint i = t->turns_in_core->len; i-- > 0;) {
        Scope *turn = t->turns_in_core->pdata[i];
        if (scope_next_true(t, turn, turn->leaves, &turn->left_cursor))
            g_ptr_array_remove_index(t->turns_in_core, i);
    }
    if (t->turns_held && !t->turns_in_core->len)
        turns_give_up(t);
}

bool turns_heed(const Case *t, const Entry *entry)
{
    for (guint i = 0; i < t->turns_in_core->len; i++)
        if (selector_takes_envelope(((const Scope *)t->turns_in_core->pdata[i])->leaves, entry))
            return true;
    return false;
}

static bool at_most_in_core(Case *t, void *most)
{
    return (int)t->turns_in_core->len <= *(int *)most;
}

/* A turn that core has dropped never leaves. */
static void await_room(Case *t, int most)
{
    wait_patiently(t, &(Wait){at_most_in_core, &most, .any_entry = false}, NULL);
    while (!at_most_in_core(t, &most))
        g_ptr_array_remove_index(t->turns_in_core, 0);
    turns_update(t);
}

void turns_await_leaving(Case *t)
{
    if (!calls_are_held(t))
        await_room(t, 0);
}

static bool take_places(Case *t, G_GNUC_UNUSED void *data)
{
    Court *court = t->court;
    pthread_mutex_lock(&court->lock);
    if (!g_queue_find(&court->turn_queue, t))
        g_queue_push_tail(&court->turn_queue, t);
    if (g_queue_peek_head(&court->turn_queue) == t && court->turns_free >= t->info.turns) {
        g_queue_pop_head(&court->turn_queue);
        t->turns_held = t->info.turns;
        court->turns_free -= t->turns_held;
        wake_next(t);
    }
    pthread_mutex_unlock(&court->lock);
    return t->turns_held;
}

Scope *emit_turn(Case *t, const char *topic, const char *data, const char *context, const char *leaves,
                 const char *ends)
{
    if (t->info.turns > TURN_BUDGET)
        cannot_judge(t, "at most %d turns can be in core at once", TURN_BUDGET);
    await_room(t, t->info.turns - 1);
    if (!t->turns_held &&
        !wait_until(t, &(Wait){.holds = take_places}, now() + case_scaled(t, QUEUE_SECONDS)))
        cannot_judge(t, "other cases kept core busy for too long");
    Scope *turn = emit(t, topic, data, context);
    turn->leaves = selector_parse(t, leaves, ENTRY_BUS);
    turn->ends = selector_parse(t, ends, ENTRY_BUS);
    g_ptr_array_add(t->turns_in_core, turn);
    return turn;
}
