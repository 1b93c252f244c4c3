/* The budget of turns. A case takes all the places that it declares at once, so two cases cannot each hold
 * half of what they need. */
#include "judge/case.h"

#define QUEUE_SECONDS 600.0

/* Under the judge's lock, which keeps the case in the queue alive. */
static void wake_next(Case *t)
{
    const Case *next = g_queue_peek_head(&t->judge->turn_queue);
    if (next && t->judge->turns_free >= next->plan.info.turns)
        transcript_wake(t->transcript);
}

void turns_give_up(Case *t)
{
    pthread_mutex_lock(&t->judge->lock);
    g_queue_remove(&t->judge->turn_queue, t);
    t->judge->turns_free += t->turns_held;
    t->turns_held = 0;
    wake_next(t);
    pthread_mutex_unlock(&t->judge->lock);
}

void turns_update(Case *t)
{
    for (guint i = t->open_turns->len; i-- > 0;) {
        Scope *turn = t->open_turns->pdata[i];
        if (scope_next(t, turn, turn->leaves, &turn->left_cursor))
            g_ptr_array_remove_index(t->open_turns, i);
    }
    if (t->turns_held && !t->open_turns->len)
        turns_give_up(t);
}

bool turns_heed(const Case *t, const Entry *entry)
{
    for (guint i = 0; i < t->open_turns->len; i++)
        if (selector_takes_envelope(((const Scope *)t->open_turns->pdata[i])->leaves, entry))
            return true;
    return false;
}

static bool at_most_open(Case *t, void *most)
{
    return (int)t->open_turns->len <= *(int *)most;
}

/* A turn that the stack has dropped never leaves. */
static void await_room(Case *t, int most)
{
    wait_patiently(t, &(Wait){at_most_open, &most, .any_entry = false}, NULL);
    while (!at_most_open(t, &most))
        g_ptr_array_remove_index(t->open_turns, 0);
    turns_update(t);
}

void turns_await_leaving(Case *t)
{
    if (!calls_are_held(t))
        await_room(t, 0);
}

static bool take_places(Case *t, G_GNUC_UNUSED void *data)
{
    Judge *judge = t->judge;
    pthread_mutex_lock(&judge->lock);
    if (!g_queue_find(&judge->turn_queue, t))
        g_queue_push_tail(&judge->turn_queue, t);
    if (g_queue_peek_head(&judge->turn_queue) == t && judge->turns_free >= t->plan.info.turns) {
        g_queue_pop_head(&judge->turn_queue);
        t->turns_held = t->plan.info.turns;
        judge->turns_free -= t->turns_held;
        wake_next(t);
    }
    pthread_mutex_unlock(&judge->lock);
    return t->turns_held;
}

void turns_await_place(Case *t)
{
    if (t->plan.info.turns > t->target->most_turns)
        cannot_judge(t, "at most %d turns can be open at once", t->target->most_turns);
    await_room(t, t->plan.info.turns - 1);
    if (!t->turns_held &&
        !wait_until(t, &(Wait){.holds = take_places}, now() + case_scaled(t, QUEUE_SECONDS)))
        cannot_judge(t, "other cases kept the stack busy for too long");
}

void turns_add(Case *t, Scope *turn, const char *leaves)
{
    turn->leaves = selector_parse(t, leaves, ENTRY_BUS);
    g_ptr_array_add(t->open_turns, turn);
}
