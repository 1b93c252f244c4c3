/* Speech for a remote client: §3.4, and the format of what it is sent (§4.0, §4.3). */
#include "AUDIO-1/clips.h"

#define SPEECH "ovos.audio.speech"
#define REMOTE J({"session": {"session_id": "$session"}})
#define SELF_DESCRIBING J({"@regex": "^(UklGR|SUQz|T2dnU|ZkxhQ)"}) /* RIFF, ID3, OggS or fLaC in base64 */

static const Frame *given_speech(Case *t, const Scope *request)
{
    return given(t, "speech comes back", request, as_spoken(t, request, SPEECH));
}

/* The default session is the one whose speech could be played by mistake. */
static const struct client {
    CaseInfo info;
    const char *context;
} clients[] = {
    {CASE("named-session"), REMOTE},
    {CASE("default-session"), J({"session": {"session_id": "default"}})},
};

SUITE("AUDIO-1/3.4/speech-is-returned", .needs = AUDIO, .alone = true, CASES(clients))
{
    const struct client *client = case_row(t);
    const Scope *all = use_audio_output(t);
    const Scope *request = emit(t, SPEAK_B64, J({"utterance": "$word"}), client->context);
    const Frame *speech = await_frame(t, request, SPEECH);
    expect_match(t, "the audio comes back in base64", speech,
                 fill(t, J({"data": {"audio": $1}}), clip_in_base64(t, "$word")));
    expect_match(t, "it is in the request's session", speech, nested(t, "context", client->context));
    expect_one(t, "it comes once", request, SPEECH);

    /* Another client asks while the voice is at work for the first. */
    emit(t, SPEAK_B64, J({"utterance": "$word3"}), client->context);
    reserve_calls(t, "voice.get_tts" J({"data": {"sentence": "$word3"}}));
    Call *held = await_call(t, "voice.get_tts" J({"data": {"sentence": "$word3"}}));
    const Scope *both = watch(t);
    emit(t, SPEAK_B64, J({"utterance": "$word4"}), J({"session": {"session_id": "$session2"}}));
    await_frame_for(t, both, SPEECH, 0.3);
    dismiss(t, held);
    expect_match(t, "of two at once, the first gets its own audio",
                 await_frame(t, both, text(t, SPEECH " %s", nested(t, "context", client->context))),
                 fill(t, J({"data": {"audio": $1}}), clip_in_base64(t, "$word3")));
    expect_match(t, "and so does the second",
                 await_frame(t, both, SPEECH J({"context": {"session": {"session_id": "$session2"}}})),
                 fill(t, J({"data": {"audio": $1}}), clip_in_base64(t, "$word4")));

    speak_aloud(t, "$word2", NULL, NULL);
    Call *synthesis = given_call(t, "voice.get_tts" J({"data": {"sentence": "$word2"}}));
    expect_none_yet(t, "it starts no playback", all, in_any_dialect(t, OUTPUT_STARTED));
    dismiss(t, synthesis);
    expect_match(t, "it was not queued ahead of local speech", given_call(t, "player.play")->frame,
                 J({"data": {"sound": "$word2"}}));
}

SUITE("AUDIO-1/3.4/same-stages", .needs = AUDIO, .alone = true)
{
    const Scope *all = use_audio_output(t);
    const char *other = clip_in_base64(t, "$word3");
    always_answer(t, "dialog-middle.transform", PY(($word2, context)));
    always_answer(t, "tts-middle.transform", fill(t, PY(($1, context)), make_clip(t, "$word3")));
    const Frame *speech = given_speech(t, tell_audio(t, SPEAK_B64, J({"utterance": "$word"}), REMOTE));
    expect_match(t, "the dialog chain's text is synthesised", first_frame(t, all, "call voice.get_tts"),
                 J({"data": {"sentence": "$word2"}}));
    expect_text(t, "the TTS chain's audio comes back",
                g_strcmp0(json_text_at(speech->data, "audio"), other) ? "other audio" : "its audio",
                "its audio");
}

SUITE("AUDIO-1/3.4/listen-after-speech", .needs = AUDIO, .alone = true)
{
    use_audio_output(t);
    const Scope *statement = tell_audio(t, SPEAK_B64, J({"utterance": "$word"}), REMOTE);
    expect_match(t, "a statement does not tell the client to listen", given_speech(t, statement),
                 J({"data": {"listen": {"@either": ["@absent", false]}}}));
    const Scope *declined = tell_audio(t, SPEAK_B64, J({"utterance": "$word3", "listen": false}), REMOTE);
    given_speech(t, declined);
    const Scope *question = tell_audio(t, SPEAK_B64, J({"utterance": "$word2", "listen": true}), REMOTE);
    const Frame *speech = given_speech(t, question);
    expect_match(t, "a question does not tell it otherwise", speech,
                 J({"data": {"listen": {"@either": ["@absent", true]}}}));
    const Frame *listen = await_frame(t, question, MIC_LISTEN);
    expect_order(t, "the request to listen follows the speech", speech, listen);
    expect_match(t, "it is in the client's session", listen, nested(t, "context", REMOTE));
    expect_none(t, "there is none without the flag", statement, in_any_dialect(t, MIC_LISTEN));
    expect_none(t, "nor with the flag off", declined, in_any_dialect(t, MIC_LISTEN));
}

SUITE("AUDIO-1/4.0/self-describing", .needs = AUDIO, .alone = true)
{
    use_audio_output(t);
    const Frame *speech = given_speech(t, tell_audio(t, SPEAK_B64, J({"utterance": "$word"}), REMOTE));
    expect_match(t, "the speech is in a container", speech, nested(t, "data.audio", SELF_DESCRIBING));
}

SUITE("AUDIO-1/4.0/raw-is-declared", .needs = AUDIO, .alone = true)
{
    use_audio_output(t);
    /* The voice gives bare samples, which the service may wrap or declare. */
    write_file(t, "$tmp/$word.pcm", "bare samples");
    const Scope *request = tell_audio(t, SPEAK_B64, J({"utterance": "$word"}), REMOTE);
    answer(t, given_call(t, "voice.get_tts"), PY(("$tmp/$word.pcm", None)));
    const Frame *speech = given_speech(t, request);
    bool described = matches(t, json_at(speech->data, "audio"), SELF_DESCRIBING) ||
                     matches(t, speech->data, J({"mime": "@text", "sample_rate": "@number"}));
    expect_text(t, "speech with no container names its type and rate", described ? "described" : "neither",
                "described");
}
