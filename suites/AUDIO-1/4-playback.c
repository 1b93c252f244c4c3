#include "AUDIO-1/clips.h"
#include "support/skill.h"

#include <stdio.h>

static const struct lie {
    CaseInfo info;
    const char *suffix, *fields;
} lies[] = {
    {CASE("main"), "wav", J({"uri": $1, "mime": "audio/mpeg"})},
    {CASE("file-name"), "mp3", J({"uri": $1})},
};

static void send_mislabelled(Case *t, const char *topic, const char *sound)
{
    const struct lie *lie = case_row(t);
    const char *path = expand(t, text(t, "$tmp/%s.%s", sound, lie->suffix));
    if (rename(make_clip(t, sound), path) != 0)
        cannot_judge(t, "cannot rename a clip");
    tell_audio(t, topic, fill(t, lie->fields, path), NULL);
}

SUITE("AUDIO-1/4.0/container-wins", .needs = AUDIO, .alone = true, CASES(lies))
{
    use_audio_output(t);
    send_mislabelled(t, QUEUE_SOUND, "$word");
    expect_match(t, "a WAV that is called an MP3 is played as a WAV", await_call(t, "player.play")->frame,
                 J({"data": {"sound": "$word", "played_as": "wav"}}));

    send_mislabelled(t, PLAY_SOUND, "$word2");
    expect_match(t, "so is an instant sound",
                 await_call(t, "player.play" J({"data": {"sound": "$word2"}}))->frame,
                 J({"data": {"played_as": "wav"}}));
}

SUITE("AUDIO-1/4.1/local-sessions-only", .needs = AUDIO, .alone = true)
{
    const Scope *all = use_audio_output(t);
    speak_aloud(t, "$word", NULL, J({"session": {"session_id": "$session"}}));
    tell_audio(t, QUEUE_SOUND, fill(t, J({"uri": $1}), make_clip(t, "$word2")),
               J({"session": {"session_id": "$session"}}));
    speak_aloud(t, "$word5", NULL,
                J({"destination": ["audio"], "session": {"session_id": "default-$session"}}));
    emit(t, legacy_topic(t, SPEAK), J({"utterance": "$id"}), NULL);
    emit(t, legacy_topic(t, QUEUE_SOUND), fill(t, J({"uri": $1}), make_clip(t, "$id")), NULL);

    always_answer(t, "player.play", NULL);
    speak_aloud(t, "$word3", NULL, NULL);
    send_clip(t, QUEUE_SOUND, "$word4");
    given(t, "the default session's speech plays", all, "call player.play" J({"data": {"sound": "$word3"}}));
    given(t, "the default session's sound plays", all, "call player.play" J({"data": {"sound": "$word4"}}));
    expect_none(t, "a named session's speech does not", all,
                "call player.play" J({"data": {"sound": "$word"}}));
    expect_none(t, "a named session's sound does not", all,
                "call player.play" J({"data": {"sound": "$word2"}}));
    expect_none(t, "nor does either on its legacy topic", all,
                "call player.play" J({"data": {"sound": "$id"}}));
    expect_none(t, "nor does speech that only looks local", all,
                "call player.play" J({"data": {"sound": "$word5"}}));
}

SUITE("AUDIO-1/4.1/in-order-one-at-a-time", .needs = AUDIO, .alone = true)
{
    const Scope *all = use_audio_output(t);
    speak_aloud(t, "$word1", NULL, NULL);
    Call *player = given_clip_playing(t, "$word1");
    queue_speech(t, "$word2");
    send_clip(t, QUEUE_SOUND, "$word3");
    queue_speech(t, "$word4");

    const char *sounds[] = {"$word1", "$word2", "$word3", "$word4"};
    for (size_t place = 2; place <= 4; place++) {
        size_t begun = count_frames(t, all, "call player.play"), ended = count_frames(t, all, PLAYER_ENDED);
        expect_text(t, text(t, "item %zu waits for the one before", place),
                    text(t, "%zu begun, %zu ended", begun, ended),
                    text(t, "%zu begun, %zu ended", place - 1, place - 2));
        dismiss(t, player);
        player = await_call(t, "player.play");
        expect_match(t, text(t, "item %zu plays in its place", place), player->frame,
                     fill(t, J({"data": {"sound": $1}}), expand(t, sounds[place - 1])));
        let_stack_react(t); /* a clip that does not wait would start now */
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

/* Before the spec a sound was named by a bare path, or sent in hexadecimal. */
static void expect_played_in_some_form(Case *t, const char *topic, const Frame *played)
{
    const struct source *source = case_row(t);
    if (played->missing) {
        const char *legacy =
            json_at(parse(t, source->data), "audio")
                ? fill(t, J({"binary_data": $1, "audio_ext": "wav"}), clip_in_hex(t, "$word"))
                : J({"uri": "$clip"});
        played = await_frame(t, tell_audio(t, topic, legacy, NULL), "call player.play");
    }
    expect_match(t, "it is played in some form", played, J({"data": {"sound": "$word"}}));
}

SUITE("AUDIO-1/4.1/queued-sounds", .needs = AUDIO, .alone = true, CASES(sources))
{
    use_audio_output(t);
    const Frame *played = play_source(t, QUEUE_SOUND);
    expect_match(t, "the sound is played", played, J({"data": {"sound": "$word"}}));
    expect_played_in_some_form(t, QUEUE_SOUND, played);
}

SUITE("AUDIO-1/4.2/instant-sounds", .needs = AUDIO, .alone = true, CASES(sources))
{
    const Scope *all = use_audio_output(t);
    speak_aloud(t, "$word2", NULL, NULL);
    given_clip_playing(t, "$word2");
    const Frame *played = play_source(t, PLAY_SOUND);
    expect_match(t, "the sound plays over the speech", played, J({"data": {"sound": "$word"}}));
    expect_played_in_some_form(t, PLAY_SOUND, played);
    let_stack_react(t); /* a kill may follow the start */
    expect_none_yet(t, "the speech plays on", all, PLAYER_ENDED);
}

static const struct request {
    CaseInfo info;
    const char *session_id;
    bool instant;
} requests[] = {
    {CASE("queued"), "default", false},
    {CASE("instant"), "default", true},
    {CASE("queued-for-a-remote-client"), "$session", false},
    {CASE("instant-for-a-remote-client"), "$session", true},
};

SUITE("AUDIO-1/4.1/one-source", .needs = SKILLS, CASES(requests))
{
    const struct request *request = case_row(t);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    const Scope *all = watch(t);
    /* A skill finds its session in the nearest variable that holds a message. */
    run_python(t, host(t),
               fill(t, PY(from ovos_bus_client.message import Message;
                          message = Message($id, {}, {"note": $id, "session": {"session_id": $1}})),
                    expand(t, request->session_id)));
    run_python(t, host(t),
               fill(t, PY(kept[$skill].play_audio($1, instant=$2)), make_clip(t, "$word"), request->instant));

    const char *topics = text(t, "%s|%s", in_any_dialect(t, QUEUE_SOUND), in_any_dialect(t, PLAY_SOUND));
    const Frame *sent = given(t, "the skill asks for the sound", all, topics);
    int named = matches(t, sent->data, J({"uri": "@text"})) + matches(t, sent->data, J({"audio": "@text"}));
    expect_text(t, "it gives one of uri and audio", named == 2 ? "both" : named ? "one" : "neither", "one");
    const char *topic = request->instant ? PLAY_SOUND : QUEUE_SOUND;
    bool whole = matches(t, sent->data,
                         fill(t, J({"@either": [{"audio": $1}, {"binary_data": $2}]}),
                              clip_in_base64(t, "$word"), clip_in_hex(t, "$word")));
    bool by_name = matches(t, sent->data, J({"uri": {"@contains": "$word.wav"}}));
    expect_text(t, "it gives the sound in some form", whole || by_name ? "given" : "not given", "given");
    expect_value(t, "on the topic for its kind", sent->type,
                 fill(t, J({"@either": [$1, $2]}), topic, legacy_topic(t, topic)));
}
