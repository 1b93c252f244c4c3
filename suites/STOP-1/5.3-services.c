#include "STOP-1/stop.h"
#include "support/player.h"
#include "support/speaker.h"

/* Both services sound only for the default session. */
static Scope *broadcast_stop(Case *t)
{
    Scope *rest = watch(t);
    const CaseInfo *row = case_row(t);
    /* Where there is a core, it is the sender, as it is when it has matched a global stop. */
    emit(t, row->needs & CORE ? GLOBAL_STOP : BROADCAST, NULL, J({"session": {"session_id": "default"}}));
    return rest;
}

static void stop_speech(Case *t)
{
    use_audio_output(t);
    speak_aloud(t, "$word", NULL, NULL);
    given_clip_playing(t, "$word");
    let_stack_react(t); /* until the service knows that its player runs */
    expect(t, "the sound ends", broadcast_stop(t), PLAYER_ENDED);
}

static void stop_music(Case *t)
{
    use_player(t);
    given_playing(t, media(t, "a", NULL));
    expect(t, "the sound ends", broadcast_stop(t), "call backend.stop");
}

static const struct activity {
    CaseInfo info;
    void (*stop)(Case *t);
} activities[] = {
    {CASE("audio", .needs = AUDIO), stop_speech},
    {CASE("audio-told-by-core", .needs = CORE | AUDIO), stop_speech},
    {CASE("media", .needs = MEDIA), stop_music},
};

SUITE("STOP-1/5.3/services-cease", .alone = true, CASES(activities))
{
    const struct activity *activity = case_row(t);
    activity->stop(t);
}
