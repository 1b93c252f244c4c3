/* Sleeping and waking: §6.3 and §6.4. */
#include "AUDIO-IN-1/capture.h"

#define SLEEP_QUERY "ovos.listener.sleep.query"
#define LEGACY_WAKE "recognizer_loop:wake_up"
#define ASKER J({"source": "$peer", "destination": "audio"})
#define ANSWER_TO_ASKER J({"context": {"destination": "$peer", "session": {"session_id": "$session"}}})

static void put_to_sleep(Case *t)
{
    emit(t, LISTENER_SLEEP, NULL, NULL);
    if (listener_reaches(t, "sleeping"))
        return;
    emit(t, legacy_topic(t, LISTENER_SLEEP), NULL, NULL);
    if (listener_reaches(t, "sleeping"))
        via_legacy(t);
}

static const char *find_wake_topic(Case *t)
{
    put_to_sleep(t);
    emit(t, LISTENER_WAKE, NULL, NULL);
    bool woke = listener_reaches(t, "wakeword");
    if (!woke)
        emit(t, LEGACY_WAKE, NULL, NULL);
    const char *topic = woke || !listener_reaches(t, "wakeword") ? LISTENER_WAKE : LEGACY_WAKE;
    let_stack_react(t);
    return topic;
}

/* Finding it out puts the listener to sleep and wakes it, so a suite asks first. */
static const char *wake_topic(Case *t)
{
    const char *topic = once(t, "which topic ends sleep", find_wake_topic);
    if (!g_str_equal(topic, LISTENER_WAKE))
        via_legacy(t);
    return topic;
}

/* By the time that the listener reads on, it has called STT if it is going to. */
static bool captures(Case *t, const char *label)
{
    const Scope *attempt = feed_chunk(t, WAKE_WORD);
    dictate(t, label);
    return !first_frame(t, attempt, "call stt.transcribe")->missing;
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
    take_microphone(t);
    given_that(t, "awake, a wake word leads to STT", captures(t, "$word"), NULL);
    const Scope *awake = open_microphone(t, other_session);
    dictate(t, "$word");
    given_utterance(t, awake);

    const Scope *asleep = watch(t);
    emit(t, LISTENER_SLEEP, NULL, NULL);
    listener_reaches(t, "sleeping");
    /* A deployment may let a wake word end sleep, but it must then say so. */
    bool heard = captures(t, "$word2");
    let_stack_react(t);
    expect_that(t, "asleep, a wake word does not",
                !heard || !first_frame(t, asleep, in_any_dialect(t, LISTENER_AWOKEN))->missing,
                "transcribed");

    emit(t, LISTENER_SLEEP, NULL, NULL);
    listener_reaches(t, "sleeping");
    const Scope *asked = ask_to_listen(t, other_session);
    listener_reaches(t, "before_cmd");
    dictate(t, "$word3");
    expect_that(t, "asleep, another session's request does not",
                first_frame(t, asked, "call stt.transcribe")->missing, "transcribed");
}

SUITE("AUDIO-IN-1/6.3/sleep-is-acknowledged", .needs = LISTENER, .alone = true)
{
    take_microphone(t);
    const Frame *response = await_frame(t, ask(t, LISTENER_SLEEP), LISTENER_SLEEP ".response");
    expect_match(t, "the asker gets an empty response", response,
                 merged(t, ANSWER_TO_ASKER, J({"data": "@empty"})));
    if (!response->missing)
        expect_that(t, "by then it captures nothing", !captures(t, "$word"), "transcribed");
}

SUITE("AUDIO-IN-1/6.3/sleep-while-asleep", .needs = LISTENER, .alone = true)
{
    const Scope *all = take_microphone(t);
    put_to_sleep(t);
    const Frame *response = await_frame(t, ask(t, LISTENER_SLEEP), LISTENER_SLEEP ".response");
    expect_match(t, "the asker gets the same response", response,
                 merged(t, ANSWER_TO_ASKER, J({"data": "@empty"})));
    expect_that(t, "it does not wake", first_frame(t, all, in_any_dialect(t, LISTENER_AWOKEN))->missing,
                "awoken");
    expect_that(t, "it still captures nothing", !captures(t, "$word"), "transcribed");
}

SUITE("AUDIO-IN-1/6.3/sleep-query", .needs = LISTENER, .alone = true)
{
    take_microphone(t);
    expect_match(t, "awake, it says so", await_frame(t, ask(t, SLEEP_QUERY), SLEEP_QUERY ".response"),
                 merged(t, ANSWER_TO_ASKER, J({"data": {"asleep": false}})));
    put_to_sleep(t);
    expect_match(t, "asleep, it says so", await_frame(t, ask(t, SLEEP_QUERY), SLEEP_QUERY ".response"),
                 merged(t, ANSWER_TO_ASKER, J({"data": {"asleep": true}})));
}

static void given_asleep(Case *t)
{
    put_to_sleep(t);
    given_that(t, "asleep, it captures nothing", !captures(t, "$word"), "transcribed");
    put_to_sleep(t); /* the wake word may have left it half awake */
}

SUITE("AUDIO-IN-1/6.4/wake-request", .needs = LISTENER, .alone = true)
{
    take_microphone(t);
    given_asleep(t);
    emit(t, LISTENER_WAKE, NULL, J({"session": {"session_id": "$session2"}}));
    listener_reaches(t, "wakeword");
    expect_that(t, "another session's request resumes capture", captures(t, "$word2"), "still asleep");
}

SUITE("AUDIO-IN-1/6.4/wake-while-awake", .needs = LISTENER, .alone = true)
{
    const char *wake = wake_topic(t);
    const Scope *all = take_microphone(t);
    feed_chunk(t, WAKE_WORD);
    emit(t, wake, NULL, NULL);
    let_stack_react(t);
    dictate(t, "$word");
    expect_that(t, "an open capture goes on", !first_frame(t, all, "call stt.transcribe")->missing,
                "abandoned");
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
    const Scope *all = take_microphone(t);
    put_to_sleep(t);
    expect_that(t, "none comes on falling asleep", first_frame(t, all, LISTENER_AWOKEN)->missing, "one came");
    if (waking->by_voice) {
        feed_chunk(t, WAKE_WORD);
        feed_chunk(t, WAKE_UP_WORD);
    } else {
        emit(t, wake, NULL, NULL);
    }
    listener_reaches(t, "wakeword");
    capture_command(t, "$word");
    size_t count = count_frames(t, all, LISTENER_AWOKEN);
    expect_that(t, "one comes on waking", count == 1, text(t, "%zu", count));
    expect_match(t, "it has no payload", first_frame(t, all, LISTENER_AWOKEN), J({"data": "@empty"}));
}
