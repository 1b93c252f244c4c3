#include "AUDIO-IN-1/capture.h"

void put_to_sleep(Case *t)
{
    emit(t, LISTENER_SLEEP, NULL, NULL);
    if (await_listener_state(t, "sleeping"))
        return;
    emit(t, legacy_topic(t, LISTENER_SLEEP), NULL, NULL);
    if (await_listener_state(t, "sleeping"))
        via_legacy(t);
}

static const char *find_wake_topic(Case *t)
{
    put_to_sleep(t);
    emit(t, LISTENER_WAKE, NULL, NULL);
    bool woke = await_listener_state(t, "wakeword");
    if (!woke)
        emit(t, LEGACY_WAKE, NULL, NULL);
    const char *topic = woke || !await_listener_state(t, "wakeword") ? LISTENER_WAKE : LEGACY_WAKE;
    let_stack_react(t); /* for the signal of waking */
    return topic;
}

const char *wake_topic(Case *t)
{
    const char *topic = once(t, "which topic ends sleep", find_wake_topic);
    if (!g_str_equal(topic, LISTENER_WAKE))
        via_legacy(t);
    return topic;
}
