#include "support/skill.h"
#include "support/speaker.h"

#include <stdio.h>

static const struct lie {
    CaseInfo info;
    const char *suffix, *fields;
} lies[] = {
    {CASE("main"), "wav", J({"uri": "$clip", "mime": "audio/mpeg"})},
    {CASE("file-name"), "mp3", J({"uri": "$clip"})},
};

static void send_mislabelled(Case *t, const char *topic, const char *sound)
{
    const struct lie *lie = case_row(t);
    let(t, "clip", expand(t, text(t, "$tmp/%s.%s", sound, lie->suffix)));
    if (rename(make_clip(t, sound), expand(t, "$clip")) != 0)
        cannot_judge(t, "cannot rename a clip");
    tell_audio(t, topic, lie->fields, NULL);
}

SUITE("AUDIO-1/4.0/container-wins", .needs = AUDIO, .alone = true, CASES(lies))
{
    take_speakers(t);
    send_mislabelled(t, QUEUE_SOUND, "$word");
    expect_match(t, "a WAV that is called an MP3 is played as a WAV", await_call(t, "player.play")->frame,
                 J({"data": {"sound": "$word", "played_as": "wav"}}));

    send_mislabelled(t, PLAY_SOUND, "$word2");
    expect_match(t, "so is an instant sound", await_call(t, playing(t, "$word2"))->frame,
                 J({"data": {"played_as": "wav"}}));
}

SUITE("AUDIO-1/4.1/local-sessions-only", .needs = AUDIO, .alone = true)
{
    const Scope *all = take_speakers(t);
    let(t, "remote_clip", make_clip(t, "$word2"));
    speak_aloud(t, "$word", NULL, J({"session": {"session_id": "$session"}}));
    tell_audio(t, QUEUE_SOUND, J({"uri": "$remote_clip"}), J({"session": {"session_id": "$session"}}));
    speak_aloud(t, "$word5", NULL,
                J({"destination": ["audio"], "session": {"session_id": "default-$session"}}));
    let_stack_react(t);

    always_answer(t, "player.play", NULL);
    speak_aloud(t, "$word3", NULL, NULL);
    queue_clip(t, "$word4", NULL);
    given(t, "the default session's speech plays", all, text(t, "call %s", playing(t, "$word3")));
    given(t, "the default session's sound plays", all, text(t, "call %s", playing(t, "$word4")));
    expect_none(t, "a named session's speech does not", all, text(t, "call %s", playing(t, "$word")));
    expect_none(t, "a named session's sound does not", all, text(t, "call %s", playing(t, "$word2")));
    expect_none(t, "nor does speech that only looks local", all, text(t, "call %s", playing(t, "$word5")));
}

SUITE("AUDIO-1/4.1/in-order-one-at-a-time", .needs = AUDIO, .alone = true)
{
    const Scope *all = take_speakers(t);
    speak_aloud(t, "$word1", NULL, NULL);
    Call *player = await_playing(t, "$word1");
    queue_speech(t, "$word2");
    queue_clip(t, "$word3", NULL);
    let_stack_react(t);
    queue_speech(t, "$word4");

    for (size_t place = 2; place <= 4; place++) {
        size_t begun = count_frames(t, all, "call player.play"), ended = count_frames(t, all, PLAYER_ENDED);
        expect_that(t, text(t, "item %zu waits for the one before", place),
                    begun == place - 1 && ended == place - 2, text(t, "%zu begun, %zu ended", begun, ended));
        dismiss(t, player);
        player = await_call(t, "player.play");
        expect_match(t, text(t, "item %zu plays in its place", place), player->frame,
                     text(t, "{\"data\": {\"sound\": \"$word%zu\"}}", place));
        let_stack_react(t);
    }
}

static const struct source {
    CaseInfo info;
    const char *data;
} sources[] = {
    {CASE("path"), J({"uri": "$clip"})},
    {CASE("file-uri"), J({"uri": "file://$clip"})},
    {CASE("inline"), J({"audio": "$audio"})},
};

/* The service logs what it refuses, after which there is less to wait for. */
static const Frame *play_source(Case *t, const char *topic)
{
    const struct source *source = case_row(t);
    let(t, "clip", make_clip(t, "$word"));
    let(t, "audio", clip_in_base64(t, "$word"));
    Scope *request = emit(t, topic, source->data, J({"session": {"session_id": "default"}}));
    return await_frame(t, ending_at(t, request, "log audio" J({"data": {"level": "WARNING"}})),
                       "call player.play");
}

SUITE("AUDIO-1/4.1/queued-sounds", .needs = AUDIO, .alone = true, CASES(sources))
{
    take_speakers(t);
    expect_match(t, "the sound is played", play_source(t, QUEUE_SOUND), J({"data": {"sound": "$word"}}));
}

SUITE("AUDIO-1/4.2/instant-sounds", .needs = AUDIO, .alone = true, CASES(sources))
{
    const Scope *all = take_speakers(t);
    speak_aloud(t, "$word2", NULL, NULL);
    await_playing(t, "$word2");
    expect_match(t, "the sound plays over the speech", play_source(t, PLAY_SOUND),
                 J({"data": {"sound": "$word"}}));
    let_stack_react(t);
    expect_that(t, "the speech plays on", first_frame(t, all, PLAYER_ENDED)->missing, "killed");
}

static const struct request {
    CaseInfo info;
    const char *session_id, *kwargs;
} requests[] = {
    {CASE("queued"), "default", J({"instant": false})},
    {CASE("instant"), "default", J({"instant": true})},
    {CASE("queued-for-a-remote-client"), "$session", J({"instant": false})},
    {CASE("instant-for-a-remote-client"), "$session", J({"instant": true})},
};

SUITE("AUDIO-1/4.1/one-source", .needs = SKILLS, CASES(requests))
{
    const struct request *request = case_row(t);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    let(t, "clip", make_clip(t, "$word"));
    let(t, "asked_in", expand(t, request->session_id));
    const Scope *all = watch(t);
    /* A skill finds its session in the nearest variable that holds a message. */
    run_python(
        t, host(t),
        PY(from ovos_bus_client.message import Message; message = Message($id, {}, {"note": $id, "session": {"session_id": $asked_in}})));
    run_python(t, host(t), skill_method(t, "$skill", "play_audio", J(["$clip"]), request->kwargs));

    const char *topics = text(t, "%s|%s", in_any_dialect(t, QUEUE_SOUND), in_any_dialect(t, PLAY_SOUND));
    const Frame *sent = given(t, "the skill asks for the sound", all, topics);
    int named = matches(t, sent->data, J({"uri": "@text"})) + matches(t, sent->data, J({"audio": "@text"}));
    expect_that(t, "it gives one of uri and audio", named == 1, named ? "both" : "neither");
}
