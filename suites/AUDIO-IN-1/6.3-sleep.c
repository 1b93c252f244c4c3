/* Sleeping and waking: §6.3 and §6.4. */
#include "AUDIO-IN-1/capture.h"

#define LISTENER_AWOKEN "ovos.listener.awoken"
#define STT "call stt.transcribe"
#define SLEEP_QUERY "ovos.listener.sleep.query"
#define ASKER J({"source": "$peer", "destination": "audio"})
#define ANSWER_TO_ASKER J({"context": {"destination": "$peer", "session": {"session_id": "$session"}}})

/* By the time that the listener reads on, it has called STT if it is going to. */
static Scope *try_command(Case *t, const char *label)
{
    Scope *attempt = feed_chunk(t, WAKE_WORD);
    dictate(t, label);
    return attempt;
}

/* A request that is unanswered when a later query has been answered has little left to wait for. */
static Scope *ask(Case *t, const char *topic)
{
    Scope *request = watch(t);
    emit(t, topic, NULL, ASKER);
    emit(t, "mycroft.voice.is_ready", NULL, NULL);
    return ending_at(t, request, "mycroft.voice.is_ready.response");
}

SUITE("AUDIO-IN-1/6.3/sleep-suspends-capture", .needs = LISTENER, .alone = true)
{
    const char *other_session = J({"session": {"session_id": "$session2"}});
    use_listener(t);
    given(t, "awake, a wake word leads to STT", try_command(t, "$word"), STT);
    const Scope *awake = open_microphone(t, other_session);
    dictate(t, "$word");
    given_utterance(t, awake);

    const Scope *asleep = watch(t);
    emit(t, LISTENER_SLEEP, NULL, NULL);
    await_listener_state(t, "sleeping");
    /* A deployment may let a wake word end sleep, but it must then say so. */
    size_t transcripts = count_frames(t, try_command(t, "$word2"), STT);
    let_stack_react(t); /* the listener's next read can overtake its signal */
    bool woke = count_frames(t, asleep, in_any_dialect(t, LISTENER_AWOKEN));
    expect_value(t, "asleep, a wake word does not", transcripts, woke ? J("@any") : J(0));

    emit(t, LISTENER_SLEEP, NULL, NULL);
    await_listener_state(t, "sleeping");
    const Scope *asked = ask_to_listen(t, other_session);
    await_listener_state(t, "before_cmd");
    dictate(t, "$word3");
    expect_text(t, "asleep, another session's request does not",
                count_frames(t, asked, STT) ? "transcribed" : "ignored", "ignored");
}

SUITE("AUDIO-IN-1/6.3/sleep-is-acknowledged", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    const Frame *response = await_frame(t, ask(t, LISTENER_SLEEP), LISTENER_SLEEP ".response");
    expect_match(t, "the asker gets an empty response", response,
                 merged(t, ANSWER_TO_ASKER, J({"data": "@empty"})));
    if (!response->missing)
        expect_none_yet(t, "by then it captures nothing", try_command(t, "$word"), STT);
}

SUITE("AUDIO-IN-1/6.3/sleep-while-asleep", .needs = LISTENER, .alone = true)
{
    const Scope *all = use_listener(t);
    put_to_sleep(t);
    const Frame *response = await_frame(t, ask(t, LISTENER_SLEEP), LISTENER_SLEEP ".response");
    expect_match(t, "the asker gets the same response", response,
                 merged(t, ANSWER_TO_ASKER, J({"data": "@empty"})));
    expect_none_yet(t, "it does not wake", all, in_any_dialect(t, LISTENER_AWOKEN));
    expect_none_yet(t, "it still captures nothing", try_command(t, "$word"), STT);
}

SUITE("AUDIO-IN-1/6.3/sleep-query", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    expect_match(t, "awake, it says so", await_frame(t, ask(t, SLEEP_QUERY), SLEEP_QUERY ".response"),
                 merged(t, ANSWER_TO_ASKER, J({"data": {"asleep": false}})));
    put_to_sleep(t);
    expect_match(t, "asleep, it says so", await_frame(t, ask(t, SLEEP_QUERY), SLEEP_QUERY ".response"),
                 merged(t, ANSWER_TO_ASKER, J({"data": {"asleep": true}})));
}

SUITE("AUDIO-IN-1/6.4/wake-request", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    put_to_sleep(t);
    given_value(t, "asleep, it captures nothing", count_frames(t, try_command(t, "$word"), STT), J(0));
    put_to_sleep(t); /* the wake word may have left it half awake */
    emit(t, LISTENER_WAKE, NULL, J({"session": {"session_id": "$session2"}}));
    await_listener_state(t, "wakeword");
    bool woke = count_frames(t, try_command(t, "$word2"), STT);
    expect_text(t, "another session's request resumes capture", woke ? "transcribed" : "still asleep",
                "transcribed");
    if (!woke) {
        emit(t, LEGACY_WAKE, NULL, J({"session": {"session_id": "$session2"}}));
        await_listener_state(t, "wakeword");
        woke = count_frames(t, try_command(t, "$word3"), STT);
    }
    expect_text(t, "it does so in some form", woke ? "transcribed" : "still asleep", "transcribed");
}

SUITE("AUDIO-IN-1/6.4/wake-while-awake", .needs = LISTENER, .alone = true)
{
    const char *wake = wake_topic(t);
    use_listener(t);
    /* Only this tells the monitor that it is awake, whichever case came before. */
    emit(t, wake, NULL, NULL);
    let_stack_react(t);

    const Scope *all = watch(t);
    feed_chunk(t, WAKE_WORD);
    emit(t, wake, NULL, NULL);
    dictate(t, "$word");
    expect_text(t, "an open capture goes on", count_frames(t, all, STT) ? "transcribed" : "abandoned",
                "transcribed");
    capture_command(t, "$word2");
    expect_none(t, "nothing is announced", all, in_any_dialect(t, LISTENER_AWOKEN));
}

static const struct waking {
    CaseInfo info;
    bool by_voice;
} wakings[] = {
    {CASE("request"), false},
    {CASE("wake-up-word"), true},
};

SUITE("AUDIO-IN-1/6.4/awoken", .needs = LISTENER, .alone = true, CASES(wakings))
{
    const struct waking *waking = case_row(t);
    const char *wake = waking->by_voice ? NULL : wake_topic(t);
    const Scope *all = use_listener(t);
    put_to_sleep(t);
    expect_none_yet(t, "none comes on falling asleep", all, LISTENER_AWOKEN);
    if (waking->by_voice) {
        feed_chunk(t, WAKE_WORD);
        feed_chunk(t, "wake_up");
    } else {
        emit(t, wake, NULL, NULL);
    }
    await_listener_state(t, "wakeword");
    capture_command(t, "$word");
    expect_value(t, "one comes on waking", count_frames(t, all, LISTENER_AWOKEN), J(1));
    expect_match(t, "it has no payload", first_frame(t, all, LISTENER_AWOKEN), J({"data": "@empty"}));
}
