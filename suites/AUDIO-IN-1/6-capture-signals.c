/* The signals around a capture: §6.1, §6.2 and §6.5. */
#include "AUDIO-IN-1/capture.h"

#define WAKE_WORD_HEARD "ovos.listener.wakeword"
#define ANY_WAKE_WORD_SIGNAL WAKE_WORD_HEARD "|recognizer_loop:wakeword"
#define LOCAL_REQUEST J({"session": {"session_id": "default"}})

/* More silence than the listener waits through for a command to begin. */
#define CHUNKS_TO_TIME_OUT 16

static const struct opening {
    CaseInfo info;
    const char *wake_word;
} openings[] = {
    {CASE("wake-word"), WAKE_WORD},
    {CASE("request"), NULL},
};

static Scope *begin_capture(Case *t, const char *wake_word)
{
    return wake_word ? feed_chunk(t, wake_word) : open_microphone(t, LOCAL_REQUEST);
}

static void expect_one_bare(Case *t, const Scope *capture, const char *topic)
{
    expect_match(t, "it has no payload, and is in the capture's session", await_frame(t, capture, topic),
                 merged(t, J({"data": "@empty"}), IN_DEFAULT_SESSION));
    let_stack_react(t); /* a second may follow */
    expect_value(t, "there is one for the capture", count_frames(t, capture, topic), J(1));
}

SUITE("AUDIO-IN-1/6.1/record-started", .needs = LISTENER, .alone = true, CASES(openings))
{
    const struct opening *opening = case_row(t);
    use_listener(t);
    const Scope *capture = begin_capture(t, opening->wake_word);
    expect(t, "it comes before any speech", capture, RECORD_STARTED);
    dictate(t, "$word");
    given_utterance(t, capture);
    expect_one_bare(t, capture, RECORD_STARTED);
}

#define RAISES "raises"

static void call_while_asleep(Case *t)
{
    put_to_sleep(t);
    feed_chunk(t, WAKE_WORD);
    dictate(t, "$word");
}

static void wake_by_voice(Case *t)
{
    put_to_sleep(t);
    feed_chunk(t, WAKE_WORD);
    feed_chunk(t, "wake_up");
}

static void fall_asleep_in_a_capture(Case *t)
{
    feed_chunk(t, WAKE_WORD);
    feed_chunk(t, "$word");
    put_to_sleep(t);
    let_listener_finish(t);
}

/* Confirmation is on, as it is shipped, but its sound has been taken away. */
static const Profile silent_confirmation = {
    .name = "silent-confirmation",
    .needs = LISTENER,
    .setup.config = J({"confirm_listening": true, "sounds": {"start_listening": ""}}),
};

static const struct ending {
    CaseInfo info;
    const char *wake_word, *result; /* with no result, nothing is said */
    void (*involve_sleep)(Case *t);
} endings[] = {
    {CASE("transcribed"), WAKE_WORD, .result = J([["$word", 1.0]])},
    {CASE("not-understood"), WAKE_WORD, .result = J([])},
    {CASE("nothing-said"), .wake_word = NULL},
    {CASE("nothing-after-wake-word"), .wake_word = WAKE_WORD},
    {CASE("confirmed-in-silence", .profile = &silent_confirmation), .wake_word = NULL},
    {CASE("stt-raises"), WAKE_WORD, .result = RAISES},
    {CASE("wake-word-while-asleep"), .involve_sleep = call_while_asleep},
    {CASE("woken-by-voice"), .involve_sleep = wake_by_voice},
    {CASE("put-to-sleep-meanwhile"), .involve_sleep = fall_asleep_in_a_capture},
};

/* Around sleep a listener need announce no capture, but one that it does must end before the next begins. */
static void expect_signals_paired(Case *t, void (*involve_sleep)(Case *t))
{
    const char *wake = wake_topic(t);
    const Scope *all = use_listener(t);
    involve_sleep(t);
    emit(t, wake, NULL, NULL);
    await_listener_state(t, "wakeword");
    capture_command(t, "$word2");
    let_listener_finish(t);
    size_t started = count_frames(t, all, as_spoken(t, all, RECORD_STARTED));
    size_t ended = count_frames(t, all, as_spoken(t, all, RECORD_ENDED));
    given_value(t, "a capture is announced", started, J({"@not": 0}));
    expect_text(t, "each start has its end",
                started == ended ? "paired" : text(t, "%zu started, %zu ended", started, ended), "paired");
}

SUITE("AUDIO-IN-1/6.2/record-ended", .needs = LISTENER, .alone = true, CASES(endings))
{
    const struct ending *ending = case_row(t);
    if (ending->involve_sleep) {
        expect_signals_paired(t, ending->involve_sleep);
        return;
    }
    use_listener(t);
    const Scope *capture = begin_capture(t, ending->wake_word);
    feed_chunk(t, ending->result ? "$word" : "");
    let_stack_react(t); /* the listener's next read can overtake its signal */
    expect_none_yet(t, "none comes while the capture is open", capture, in_any_dialect(t, RECORD_ENDED));

    if (g_strcmp0(ending->result, RAISES) == 0)
        answer_by_raising(t, dictate_until(t, "$word", "stt.transcribe"), "cannot decode");
    else if (ending->result)
        answer(t, dictate_until(t, "$word", "stt.transcribe"), ending->result);
    else
        for (int i = 0; i < CHUNKS_TO_TIME_OUT; i++)
            feed_chunk(t, "");
    let_listener_finish(t);
    expect_one_bare(t, capture, RECORD_ENDED);
}

static const struct wake_word {
    CaseInfo info;
    const char *label, *phrase, *signal;
} wake_words[] = {
    {CASE("main"), WAKE_WORD, "hey puppet", J({"data": {"wake_word": "hey puppet"}})},
    {CASE("bound-to-a-language"), FRENCH_WAKE_WORD, "salut pantin",
     J({"data": {"wake_word": "salut pantin", "lang": {"@either": ["@absent", "fr-FR"]}}})},
};

SUITE("AUDIO-IN-1/6.5/wake-word-signal", .needs = LISTENER, .alone = true, CASES(wake_words))
{
    const struct wake_word *word = case_row(t);
    use_listener(t);
    const Scope *capture = feed_chunk(t, word->label);
    dictate(t, "$word");
    given_utterance(t, capture);
    expect_match(t, "the wake word is announced by its phrase", first_frame(t, capture, WAKE_WORD_HEARD),
                 merged(t, word->signal, IN_DEFAULT_SESSION));
    expect_match(t, "it is announced in some form", first_frame(t, capture, ANY_WAKE_WORD_SIGNAL),
                 fill(t, J({"data": {"@either": [{"wake_word": $1}, {"utterance": $1}]}}), word->phrase));
}

SUITE("AUDIO-IN-1/6.5/only-before-its-capture", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    const Scope *woken = watch(t);
    capture_command(t, "$word");
    const Frame *signal = given(t, "a wake word is announced", woken, ANY_WAKE_WORD_SIGNAL);
    if (first_frame(t, woken, WAKE_WORD_HEARD)->missing)
        via_legacy(t);
    expect_order(t, "it precedes the start of the capture", signal,
                 first_frame(t, woken, in_any_dialect(t, RECORD_STARTED)));

    let_stack_react(t); /* the utterance may come in both dialects */
    const Scope *asked = open_microphone(t, LOCAL_REQUEST);
    dictate(t, "$word2");
    expect_none_before(t, "a requested capture has none", asked, ANY_WAKE_WORD_SIGNAL,
                       given_utterance(t, asked));
}

SUITE("AUDIO-IN-1/6.5/request-lang", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    const Scope *capture = feed_chunk(t, FRENCH_WAKE_WORD);
    dictate(t, "$word");
    expect_match(t, "the wake word's language is reported as the hint", given_utterance(t, capture),
                 J({"context": {"session": {"request_lang": "fr-FR"}}}));
}
