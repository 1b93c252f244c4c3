/* From the microphone to STT: §3 and §4. */
#include "AUDIO-IN-1/capture.h"

SUITE("AUDIO-IN-1/3/reaches-stt", .needs = LISTENER, .alone = true)
{
    const Scope *all = use_listener(t);
    feed_chunk(t, WAKE_WORD);
    dictate(t, "$word");
    expect_match(t, "STT hears the command", await_frame(t, all, "call stt.transcribe"),
                 J({"data": {"heard": {"@has": "$word"}}}));
}

SUITE("AUDIO-IN-1/4/audio-chain-before-stt", .needs = LISTENER, .alone = true)
{
    const Scope *all = use_listener(t);
    feed_chunk(t, WAKE_WORD);
    Call *stt = dictate_until(t, "$word", "stt.transcribe");
    for (const char *const *id = (const char *const[]){"early", "middle", "late", NULL}; *id; id++)
        expect_order(t, text(t, "audio-%s runs before STT", *id),
                     first_frame(t, all, text(t, "call audio-%s.transform", *id)), stt->frame);

    dismiss(t, stt);
    let_listener_finish(t);
    const Scope *asked = open_microphone(t, J({"session": {"session_id": "default"}}));
    stt = dictate_until(t, "$word2", "stt.transcribe");
    expect_order(t, "the chain runs for a requested capture too",
                 first_frame(t, asked, "call audio-late.transform"), stt->frame);
}

SUITE("AUDIO-IN-1/4/format-metadata", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    feed_chunk(t, WAKE_WORD);
    expect_match(t, "a transformer is told the microphone's format",
                 dictate_until(t, "$word", "audio-early.transform")->frame,
                 J({"data": {"format": {"sample_rate": 8000, "sample_width": 2, "channels": 1}}}));
}
