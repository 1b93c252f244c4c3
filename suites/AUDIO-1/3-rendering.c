#include "AUDIO-1/clips.h"

SUITE("AUDIO-1/3/speech-is-played", .needs = AUDIO, .alone = true, .smoke = true)
{
    const Scope *all = use_audio_output(t);
    emit(t, SPEAK, J({"utterance": "$word $word2"}), J({"session": {"session_id": "default"}}));
    expect_match(t, "the text is synthesised", await_frame(t, all, "call voice.get_tts"),
                 J({"data": {"sentence": "$word $word2"}}));
    Call *player = await_call(t, "player.play");
    expect_match(t, "the result is played", player->frame, J({"data": {"sound": "$word $word2"}}));
    if (player->frame->missing)
        return;

    finish_playing(t, player);
    emit(t, SPEAK, J({"utterance": "$word $word2"}), J({"session": "@absent"}));
    dismiss(t, await_call(t, "player.play"));
    expect_count(t, "the same text is played again, once, with no session too", all,
                 "call player.play" J({"data": {"sound": "$word $word2"}}), 2);
}

static const struct speaker {
    CaseInfo info;
    const char *context;
} speakers[] = {
    {CASE("from-a-skill"), J({"note": "$id"})},
    {CASE("from-no-skill"), J({"note": "$id", "skill_id": "@absent"})},
};

SUITE("AUDIO-1/3.1/dialog-chain", .needs = AUDIO, .alone = true, CASES(speakers))
{
    const struct speaker *speaker = case_row(t);
    const Scope *all = use_audio_output(t);
    always_answer(t, "dialog-middle.transform", PY(($word2, context)));
    speak_aloud(t, "$word", NULL, speaker->context);
    const Call *player = given_call(t, "player.play");
    expect_match(t, "the chain gets the text and the context",
                 first_frame(t, all, "call dialog-middle.transform"),
                 J({"data": {"dialog": "$word", "context": {"note": "$id"}}}));
    expect_match(t, "its text is what is spoken", player->frame, J({"data": {"sound": "$word2"}}));
}

/* Only a named session surely has its message's language, so that case is a remote one. */
static const struct language {
    CaseInfo info;
    const char *topic, *data, *context, *winner;
} languages[] = {
    {CASE("in-the-payload"), SPEAK, J({"utterance": "$word", "lang": "de-DE"}),
     J({"session": {"lang": "fr-FR"}}), "de-DE"},
    {CASE("in-the-session"), SPEAK_B64, J({"utterance": "$word"}),
     J({"session": {"session_id": "$session", "lang": "fr-FR"}}), "fr-FR"},
};

SUITE("AUDIO-1/3.2/language", .needs = AUDIO, .alone = true, CASES(languages))
{
    const struct language *language = case_row(t);
    use_audio_output(t);
    tell_audio(t, language->topic, language->data, language->context);
    expect_match(t, "the voice is given the language", given_call(t, "voice.get_tts")->frame,
                 fill(t, J({"data": {"lang": $1}}), language->winner));
    if (!g_str_equal(language->topic, SPEAK_B64))
        return;

    const Scope *again = tell_audio(t, SPEAK_B64, language->data,
                                    merged(t, language->context, J({"session": {"lang": "de-DE"}})));
    expect_match(t, "the same text in another language is synthesised anew",
                 await_frame(t, again, "call voice.get_tts"), J({"data": {"lang": "de-DE"}}));
}

static const struct rendering {
    CaseInfo info;
    bool remote;
} renderings[] = {{CASE("main"), false}, {CASE("for-a-remote-client"), true}};

SUITE("AUDIO-1/3.2/fallback-voice", .needs = AUDIO, .alone = true, CASES(renderings))
{
    const struct rendering *rendering = case_row(t);
    use_audio_output(t);
    const Scope *request =
        tell_audio(t, rendering->remote ? SPEAK_B64 : SPEAK, J({"utterance": "$word"}), NULL);
    answer_by_raising(t, given_call(t, "voice.get_tts"), "no voice");
    Call *spare = expect_call(t, "the spare voice is tried", "spare-voice.get_tts");
    dismiss(t, spare);
    if (!rendering->remote)
        expect_call(t, "the sentence is played", "player.play" J({"data": {"sound": "$word"}}));
    else if (!spare->frame->missing)
        expect_match(t, "the sentence comes back",
                     await_frame(t, request, in_any_dialect(t, "ovos.audio.speech")),
                     fill(t, J({"data": {"audio": $1}}), clip_in_base64(t, "$word")));
}

SUITE("AUDIO-1/3.2/ends-after-failure", .needs = AUDIO, .alone = true)
{
    const Scope *all = use_audio_output(t);
    speak_aloud(t, "$word", NULL, NULL);
    Call *player = given_clip_playing(t, "$word");

    reserve_calls(t, "spare-voice.get_tts");
    speak_aloud(t, "$word2", NULL, NULL);
    answer_by_raising(t, given_call(t, "voice.get_tts"), "no voice");
    answer_by_raising(t, await_call(t, "spare-voice.get_tts"), "no voice either");
    dismiss(t, player);
    expect_one(t, "playback ends", all, as_spoken(t, all, OUTPUT_ENDED));
}

SUITE("AUDIO-1/3.3/tts-chain", .needs = AUDIO, .alone = true)
{
    const Scope *all = use_audio_output(t);
    always_answer(t, "tts-middle.transform", fill(t, PY(($1, context)), make_clip(t, "$word2")));
    speak_aloud(t, "$word", NULL, J({"note": "$id"}));
    const Call *player = given_call(t, "player.play");
    expect_match(t, "the chain gets the audio and the context",
                 first_frame(t, all, "call tts-middle.transform"),
                 J({"data": {"sound": "$word", "context": {"note": "$id"}}}));
    expect_match(t, "its audio is what is played", player->frame, J({"data": {"sound": "$word2"}}));

    Scope *waiting = ending_at(t, speak_aloud(t, "$word3", NULL, NULL), "call voice.get_tts");
    given(t, "speech is synthesised while a clip plays", waiting, "call voice.get_tts");
    expect(t, "speech is transformed before it is queued", waiting, "call tts-middle.transform");
}
