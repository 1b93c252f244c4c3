#include "AUDIO-1/clips.h"

static const struct signal {
    CaseInfo info;
    const char *topic;
} signals[] = {
    {CASE("audio-stop"), STOP_AUDIO},
    {CASE("universal-stop"), "ovos.stop"},
};

SUITE("AUDIO-1/6/stop-clears-the-queue", .needs = AUDIO, .alone = true, CASES(signals))
{
    const struct signal *signal = case_row(t);
    use_audio_output(t);
    speak_aloud(t, "$word", NULL, NULL);
    given_clip_playing(t, "$word");
    send_clip(t, QUEUE_SOUND, "$word2");
    queue_speech(t, "$word3");

    const Scope *rest = watch(t);
    emit(t, signal->topic, NULL, J({"session": {"session_id": "default"}}));
    expect(t, "the player is ended", rest, PLAYER_ENDED);
    expect(t, "the end of playback is announced", rest, as_spoken(t, rest, OUTPUT_ENDED));

    let_stack_react(t); /* the stop goes on after its signal */
    emit(t, signal->topic, NULL, J({"session": {"session_id": "default"}}));
    speak_aloud(t, "$word4", NULL, NULL);
    Call *player = await_call(t, "player.play");
    expect_match(t, "what plays next is new", player->frame, J({"data": {"sound": "$word4"}}));
    expect_value(t, "a stop while idle announces nothing",
                 count_frames(t, rest, as_spoken(t, rest, OUTPUT_ENDED)), J({"@between": [0, 1]}));

    send_clip(t, QUEUE_SOUND, "$word5");
    dismiss(t, player);
    given_clip_under_way(t, "$word5");
    const Scope *last = watch(t);
    emit(t, signal->topic, NULL, J({"session": {"session_id": "default"}}));
    expect(t, "a queued sound is ended too", last, PLAYER_ENDED);
    let_stack_react(t); /* or the stop could take the teardown's clip too */
}

SUITE("AUDIO-1/6/instant-sounds-play-on", .needs = AUDIO, .alone = true, CASES(signals))
{
    const struct signal *signal = case_row(t);
    const Scope *all = use_audio_output(t);
    speak_aloud(t, "$word", NULL, NULL);
    given_clip_playing(t, "$word");
    send_clip(t, PLAY_SOUND, "$word2");
    Call *chime = given_clip_playing(t, "$word2");

    tell_audio(t, signal->topic, NULL, NULL);
    given(t, "the stop ends the speech", all, in_any_dialect(t, OUTPUT_ENDED));
    let_stack_react(t); /* a kill may follow the signal */
    expect_match(t, "the instant sound's player is still alive", try_python(t, chime, PY(sound)),
                 J({"data": {"value": "$word2"}}));
}
