#include "AUDIO-1/clips.h"

#define IS_SPEAKING "ovos.audio.is_speaking"
#define BARE_AND_LOCAL J({"data": "@empty", "context": {"session": {"session_id": "default"}}})

/* Holds a first clip until a second has joined the queue, so that the two are one spell of playback. */
static Call *play_with_one_waiting(Case *t)
{
    speak_aloud(t, "$word", NULL, NULL);
    Call *player = given_clip_playing(t, "$word");
    queue_speech(t, "$word2");
    return player;
}

/* A stray signal would follow the event that the suite has just seen. */
static void expect_so_far(Case *t, const char *label, const Scope *scope, const char *topic, size_t count)
{
    let_stack_react(t);
    if (count)
        expect_value(t, label, count_frames(t, scope, topic), fill(t, J($1), count));
    else
        expect_none_yet(t, label, scope, topic);
}

static const Profile pausing_media = {
    .name = "pausing-media",
    .needs = AUDIO,
    .setup.config = J({"tts": {"ocp_cork": true}}),
};

static const CaseInfo media_settings[] = {CASE("main"), CASE("pausing-media", .profile = &pausing_media)};

SUITE("AUDIO-1/5.1/output-started", .needs = AUDIO, .alone = true, CASES(media_settings))
{
    const Scope *all = use_audio_output(t);
    Call *player = play_with_one_waiting(t);
    expect_match(t, "it comes while the first clip plays", await_frame(t, all, OUTPUT_STARTED),
                 BARE_AND_LOCAL);
    dismiss(t, player);
    finish_playing(t, given_clip_playing(t, "$word2"));
    expect_so_far(t, "one for the two clips", all, OUTPUT_STARTED, 1);

    const Scope *later = send_clip(t, QUEUE_SOUND, "$word3");
    given_clip_under_way(t, "$word3");
    expect(t, "another after a silence", later, OUTPUT_STARTED);

    const Scope *stopped = watch(t);
    tell_audio(t, STOP_AUDIO, NULL, NULL);
    given(t, "a stop ends the clip", stopped, PLAYER_ENDED);
    await_frame(t, stopped, in_any_dialect(t, OUTPUT_ENDED));
    let_stack_react(t); /* the stop goes on after its signal */
    speak_aloud(t, "$word4", NULL, NULL);
    Call *voice = given_call(t, "voice.get_tts");
    expect_so_far(t, "none while speech is still being synthesised", stopped, OUTPUT_STARTED, 0);
    dismiss(t, voice);
    given_clip_playing(t, "$word4");
    expect(t, "another after a stop", stopped, OUTPUT_STARTED);
}

SUITE("AUDIO-1/5.2/output-ended", .needs = AUDIO, .alone = true)
{
    const Scope *all = use_audio_output(t);
    dismiss(t, play_with_one_waiting(t));
    Call *last = given_clip_playing(t, "$word2");
    expect_so_far(t, "none while the last clip plays", all, in_any_dialect(t, OUTPUT_ENDED), 0);
    dismiss(t, last);
    expect_match(t, "it comes when the queue is empty", await_frame(t, all, OUTPUT_ENDED), BARE_AND_LOCAL);
    expect_so_far(t, "one for the two clips", all, OUTPUT_ENDED, 1);

    const Scope *later = watch(t);
    send_clip(t, QUEUE_SOUND, "$word3");
    last = given_clip_playing(t, "$word3");
    send_clip(t, PLAY_SOUND, "$word4");
    dismiss(t, given_clip_playing(t, "$word4"));
    expect_so_far(t, "none when an instant sound ends over a clip", later, in_any_dialect(t, OUTPUT_ENDED),
                  0);
    dismiss(t, last);
    expect_match(t, "another after a queued sound", await_frame(t, later, OUTPUT_ENDED), BARE_AND_LOCAL);
}

SUITE("AUDIO-1/5.3/status-response", .needs = AUDIO, .alone = true)
{
    use_audio_output(t);
    speak_aloud(t, "$word", NULL, NULL);
    given_clip_playing(t, "$word");
    Scope *query = emit(t, IS_SPEAKING, NULL,
                        J({"source": "$peer", "destination": "audio", "session": {"session_id": "default"}}));
    ending_at(t, query, "* from audio");
    expect_match(t, "the answer is a response", await_frame(t, query, IS_SPEAKING ".response"),
                 J({"data": {"speaking": true}, "context": {"source": "audio", "destination": "$peer"}}));
    expect_match(t, "the asker is answered in some form", await_frame(t, query, "*is_speaking* from audio"),
                 J({"data": {"speaking": true}, "context": {"destination": "$peer"}}));
}

static const Frame *ask_status(Case *t, const char *session)
{
    const Scope *query = tell_audio(t, IS_SPEAKING, NULL, nested(t, "session", session));
    const Frame *status = given(t, "the query is answered", query, "*is_speaking* from audio");
    if (!g_str_equal(status->type, IS_SPEAKING ".response"))
        via_legacy(t);
    return status;
}

SUITE("AUDIO-1/5.3/status-per-session", .needs = AUDIO, .alone = true)
{
    const char *yes = J({"data": {"speaking": true}}), *no = J({"data": {"speaking": false}});
    use_audio_output(t);
    speak_aloud(t, "$word", NULL, NULL);
    Call *player = given_clip_playing(t, "$word");
    expect_match(t, "the default session is speaking", ask_status(t, J({})), yes);
    expect_match(t, "no session means the default one", ask_status(t, J("@absent")), yes);
    expect_match(t, "a named session is not", ask_status(t, J({"session_id": "$session"})), no);

    finish_playing(t, player);
    let_stack_react(t); /* the signal may precede the change of status */
    expect_match(t, "nor is the default one afterwards", ask_status(t, J({})), no);

    send_clip(t, QUEUE_SOUND, "$word2");
    given_clip_playing(t, "$word2");
    expect_match(t, "a queued sound counts as speaking", ask_status(t, J({})), yes);
}
