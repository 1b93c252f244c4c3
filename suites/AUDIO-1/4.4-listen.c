#include "AUDIO-1/clips.h"

static const struct item {
    CaseInfo info;
    bool spoken;
} items[] = {{CASE("speech"), true}, {CASE("queued-sound"), false}};

static Scope *queue_item(Case *t, const char *sound, const char *flags)
{
    const struct item *item = case_row(t);
    if (item->spoken)
        return speak_aloud(t, sound, flags, NULL);
    return tell_audio(t, QUEUE_SOUND, merged(t, fill(t, J({"uri": $1}), make_clip(t, sound)), flags), NULL);
}

SUITE("AUDIO-1/4.4/listen-after-playback", .needs = AUDIO, .alone = true, CASES(items))
{
    const Scope *all = use_audio_output(t);
    queue_item(t, "$word", NULL);
    finish_playing(t, given_clip_playing(t, "$word"));

    Scope *question = queue_item(t, "$word2", J({"listen": true}));
    Call *player = given_clip_playing(t, "$word2");
    let_stack_react(t); /* a request may follow the start */
    expect_none_yet(t, "none comes without the flag, or while the clip plays", all,
                    in_any_dialect(t, MIC_LISTEN));
    const Frame *ended = finish_playing(t, player);
    ending_at(t, question, in_any_dialect(t, OUTPUT_ENDED));
    expect_order(t, "the request to listen follows the end", ended, await_frame(t, question, MIC_LISTEN));

    let_stack_react(t); /* it may come in both dialects */
    const Scope *statement = queue_item(t, "$word3", J({"listen": false}));
    finish_playing(t, given_clip_playing(t, "$word3"));
    let_stack_react(t); /* a request may follow the end */
    expect_none_yet(t, "none follows a later item with the flag off", statement,
                    in_any_dialect(t, MIC_LISTEN));
}

SUITE("AUDIO-1/4.4/no-listen-after-stop", .needs = AUDIO, .alone = true, CASES(items))
{
    /* A service that ignored the flag would pass, so its legacy name goes along. */
    const char *flag = J({"listen": true, "expect_response": true});
    use_audio_output(t);
    const Scope *finished = queue_item(t, "$word", flag);
    dismiss(t, given_clip_playing(t, "$word"));
    given(t, "left to finish, it asks to listen", finished, in_any_dialect(t, MIC_LISTEN));
    let_stack_react(t); /* it may come in both dialects */

    const Scope *stopped = watch(t);
    queue_item(t, "$word2", flag);
    given_clip_playing(t, "$word2");
    tell_audio(t, STOP_AUDIO, NULL, NULL);
    given(t, "the stop ends the clip", stopped, PLAYER_ENDED);
    expect_none(t, "stopped, it does not", stopped, in_any_dialect(t, MIC_LISTEN));
}
