#include "support/speaker.h"

static Scope *speak_item(Case *t, const char *sound, const char *data)
{
    return speak_aloud(t, sound, data, NULL);
}

static const struct item {
    CaseInfo info;
    Scope *(*queue)(Case *t, const char *sound, const char *data);
} items[] = {
    {CASE("speech"), speak_item},
    {CASE("queued-sound"), queue_clip},
};

SUITE("AUDIO-1/4.4/listen-after-playback", .needs = AUDIO, .alone = true, CASES(items))
{
    const struct item *item = case_row(t);
    const Scope *all = take_speakers(t);
    item->queue(t, "$word", NULL);
    finish_playing(t, await_playing(t, "$word"));

    Scope *question = item->queue(t, "$word2", J({"listen": true}));
    Call *player = await_playing(t, "$word2");
    let_stack_react(t);
    expect_that(t, "none comes without the flag, or while the clip plays",
                first_frame(t, all, in_any_dialect(t, MIC_LISTEN))->missing, "one came");
    const Frame *ended = finish_playing(t, player);
    ending_at(t, question, in_any_dialect(t, OUTPUT_ENDED));
    expect_order(t, "the request to listen follows the end", ended, await_frame(t, question, MIC_LISTEN));

    let_stack_react(t);
    const Scope *statement = item->queue(t, "$word3", J({"listen": false}));
    finish_playing(t, await_playing(t, "$word3"));
    let_stack_react(t);
    expect_that(t, "none follows a later item with the flag off",
                first_frame(t, statement, in_any_dialect(t, MIC_LISTEN))->missing, "one came");
}

SUITE("AUDIO-1/4.4/no-listen-after-stop", .needs = AUDIO, .alone = true, CASES(items))
{
    const struct item *item = case_row(t);
    /* A service that ignored the flag would pass, so its legacy name goes along. */
    const char *flag = J({"listen": true, "expect_response": true});
    take_speakers(t);
    const Scope *finished = item->queue(t, "$word", flag);
    dismiss(t, await_playing(t, "$word"));
    given(t, "left to finish, it asks to listen", finished, in_any_dialect(t, MIC_LISTEN));
    let_stack_react(t);

    const Scope *stopped = watch(t);
    item->queue(t, "$word2", flag);
    await_playing(t, "$word2");
    tell_audio(t, STOP_AUDIO, NULL, NULL);
    given(t, "the stop ends the clip", stopped, PLAYER_ENDED);
    expect_none(t, "stopped, it does not", stopped, in_any_dialect(t, MIC_LISTEN));
}
