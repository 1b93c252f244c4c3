#include "support/speaker.h"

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
    take_speakers(t);
    speak_aloud(t, "$word", NULL, NULL);
    await_playing(t, "$word");
    queue_clip(t, "$word2", NULL);
    queue_speech(t, "$word3");

    const Scope *rest = watch(t);
    emit(t, signal->topic, NULL, J({"session": {"session_id": "default"}}));
    expect(t, "the player is ended", rest, PLAYER_ENDED);
    expect(t, "the end of playback is announced", rest, as_spoken(t, rest, OUTPUT_ENDED));

    let_stack_react(t);
    emit(t, signal->topic, NULL, J({"session": {"session_id": "default"}}));
    let_stack_react(t);
    speak_aloud(t, "$word4", NULL, NULL);
    Call *player = await_call(t, "player.play");
    expect_match(t, "what plays next is new", player->frame, J({"data": {"sound": "$word4"}}));
    size_t ends = count_frames(t, rest, as_spoken(t, rest, OUTPUT_ENDED));
    expect_that(t, "a stop while idle announces nothing", ends <= 1, text(t, "%zu ends", ends));

    queue_clip(t, "$word5", NULL);
    dismiss(t, player);
    await_playing(t, "$word5");
    const Scope *last = watch(t);
    emit(t, signal->topic, NULL, J({"session": {"session_id": "default"}}));
    expect(t, "a queued sound is ended too", last, PLAYER_ENDED);
    let_stack_react(t);
}

SUITE("AUDIO-1/6/instant-sounds-play-on", .needs = AUDIO, .alone = true, CASES(signals))
{
    const struct signal *signal = case_row(t);
    const Scope *all = take_speakers(t);
    speak_aloud(t, "$word", NULL, NULL);
    await_playing(t, "$word");
    let(t, "chime", make_clip(t, "$word2"));
    tell_audio(t, PLAY_SOUND, J({"uri": "$chime"}), NULL);
    Call *chime = await_playing(t, "$word2");

    tell_audio(t, signal->topic, NULL, NULL);
    given(t, "the stop ends the speech", all, in_any_dialect(t, OUTPUT_ENDED));
    let_stack_react(t);
    expect_match(t, "the instant sound's player is still alive", try_python(t, chime, PY(sound)),
                 J({"data": {"value": "$word2"}}));
}
