#include "AUDIO-IN-1/capture.h"

#define STT_FAILED "ovos.stt.failed"
#define LEGACY_STT_FAILED "recognizer_loop:speech.recognition.unknown"
#define NAMED_SESSION J({"session": {"session_id": "$session"}})

SUITE("AUDIO-IN-1/5/emits-utterance", .needs = LISTENER, .alone = true, .smoke = true)
{
    Scope *all = use_listener(t);
    feed_chunk(t, WAKE_WORD);
    answer(t, dictate_until(t, "$word", "stt.transcribe"), J([["$word2", 0.9], ["$word3", 0.8]]));
    expect_match(t, "the best candidate comes first, with a language",
                 expect_one(t, "one utterance", all, ENTRY),
                 J({"data": {"utterances": {"@all": [{"@first": "$word2"}, {"@each": "@text"}]},
                             "lang": "en-US"}}));
    let_listener_finish(t);

    close_scope(t, all);
    const Scope *next = feed_chunk(t, WAKE_WORD);
    answer(t, dictate_until(t, "$word", "stt.transcribe"), J([["L'été à 20 °C, $word4?", 0.9], ["", 0.8]]));
    expect_match(t, "the text is passed on as it is, and no empty candidate", await_frame(t, next, ENTRY),
                 J({"data": {"utterances": ["L'été à 20 °C, $word4?"]}}));
}

static const struct failure {
    CaseInfo info;
    const char *result; /* NULL: it raises */
} failures[] = {
    {CASE("no-candidate"), J([])},          {CASE("empty-text"), J([["", 1.0]])},
    {CASE("blank-text"), J([["  ", 1.0]])}, {CASE("line-break"), J([["\n", 1.0]])},
    {CASE("null-text"), J([[null, 1.0]])},  {CASE("stt-raises"), NULL},
};

static Scope *fail_a_capture(Case *t)
{
    const struct failure *failure = case_row(t);
    Scope *capture = feed_chunk(t, WAKE_WORD);
    Call *stt = dictate_until(t, "$word", "stt.transcribe");
    if (failure->result)
        answer(t, stt, failure->result);
    else
        answer_by_raising(t, stt, "cannot decode");
    let_listener_finish(t);
    return capture;
}

SUITE("AUDIO-IN-1/5/no-phantom-utterance", .needs = LISTENER, .alone = true, CASES(failures))
{
    use_listener(t);
    const Scope *failed = fail_a_capture(t);
    capture_command(t, "$word2");
    expect_match(t, "the first utterance is the next capture's",
                 first_frame(t, failed, in_any_dialect(t, ENTRY)), J({"data": {"utterances": ["$word2"]}}));
}

/* The next capture's utterance closes the window, and shows that a success is not called a failure. */
SUITE("AUDIO-IN-1/5/stt-failed", .needs = LISTENER, .alone = true, CASES(failures))
{
    use_listener(t);
    const Scope *failed = fail_a_capture(t);
    capture_command(t, "$word2");
    let_stack_react(t); /* a false one may follow the utterance */
    size_t count = count_frames(t, failed, STT_FAILED);
    expect_text(t, "the failure is announced once", count ? text(t, "%zu", count) : "missing", "1");
    expect_value(t, "it is announced once in some form", count ?: count_frames(t, failed, LEGACY_STT_FAILED),
                 J(1));
    if (count)
        expect_match(t, "it is in the capture's session", first_frame(t, failed, STT_FAILED),
                     IN_DEFAULT_SESSION);
}

/* The signals of §6 belong to every capture, and may trail the failure. */
SUITE("AUDIO-IN-1/5/failure-stands-alone", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    const Scope *capture = feed_chunk(t, WAKE_WORD);
    answer(t, dictate_until(t, "$word", "stt.transcribe"), J([]));
    const Frame *failure = given(t, "the failure is announced", capture, STT_FAILED "|" LEGACY_STT_FAILED);
    if (!g_str_equal(failure->type, STT_FAILED))
        via_legacy(t);
    let_listener_finish(t);
    let_stack_finish(t);
    const char *harmless[] = {STT_FAILED, LEGACY_STT_FAILED, RECORD_ENDED, legacy_topic(t, RECORD_ENDED),
                              NULL};
    json_t *others = parse(t, J([]));
    const Scope *rest = after(t, capture, failure);
    EACH_FRAME (frame, all_frames(t, rest, "* from listener"))
        if (!g_strv_contains(harmless, frame->type))
            json_array_append(others, (json_t *)text_value(t, frame->type));
    expect_value(t, "the listener says nothing after it", others, J([]));
    expect_none_yet(t, "no lifecycle begins or ends", capture,
                    text(t, "%s|" HANDLER_START "|" END_MARKER, in_any_dialect(t, ENTRY)));
}

/* A detector's finding under its legacy name too, so that any listener takes it. */
#define GERMAN_BY_BOTH_NAMES J({"stt_lang": "de-DE", "session": {"detected_lang": "de-DE"}})

static const struct hints {
    CaseInfo info;
    const char *wake_word, *session, *detected, *winner;
    bool legacy;
} hints[] = {
    {CASE("detected-over-requested"), .session = J({"session": {"request_lang": "fr-FR", "lang": "en-US"}}),
     .detected = J({"session": {"detected_lang": "de-DE"}}), .winner = "de-DE"},
    {CASE("detected-over-wake-word"), FRENCH_WAKE_WORD, .detected = GERMAN_BY_BOTH_NAMES, .winner = "de-DE",
     .legacy = true},
    {CASE("requested-over-preferred"), .session = J({"session": {"request_lang": "fr-FR", "lang": "de-DE"}}),
     .winner = "fr-FR"},
    {CASE("wake-word-over-default"), FRENCH_WAKE_WORD, .winner = "fr-FR"},
    {CASE("preferred-over-default"), .session = J({"session": {"request_lang": "", "lang": "de-DE"}}),
     .winner = "de-DE"},
    {CASE("default"), WAKE_WORD, .winner = "en-US"},
};

SUITE("AUDIO-IN-1/5.1/language-precedence", .needs = LISTENER, .alone = true, CASES(hints))
{
    const struct hints *row = case_row(t);
    use_listener(t);
    if (row->legacy)
        via_legacy(t);
    if (row->detected)
        always_answer(t, "audio-middle.transform", fill(t, PY((audio, $1)), parse(t, row->detected)));
    if (row->wake_word)
        feed_chunk(t, row->wake_word);
    else
        open_microphone(t, row->session);
    expect_match(t, "STT is run in the winning language", dictate_until(t, "$word", "stt.transcribe")->frame,
                 fill(t, J({"data": {"lang": $1}}), row->winner));
}

/* German is not the configured language. */
static const Frame *capture_german(Case *t)
{
    const Scope *all = use_listener(t);
    always_answer(t, "audio-middle.transform", fill(t, PY((audio, $1)), parse(t, GERMAN_BY_BOTH_NAMES)));
    const Frame *utterance = capture_command(t, "$word");
    given(t, "STT is run in German", all, "call stt.transcribe" J({"data": {"lang": "de-DE"}}));
    return utterance;
}

SUITE("AUDIO-IN-1/5.1/lang-is-the-decoders", .needs = LISTENER, .alone = true)
{
    expect_match(t, "the utterance names STT's language", capture_german(t), J({"data": {"lang": "de-DE"}}));
}

SUITE("AUDIO-IN-1/5.1/writes-stt-lang", .needs = LISTENER, .alone = true)
{
    const Frame *utterance = capture_german(t);
    expect_match(t, "the session records STT's language", utterance,
                 J({"context": {"session": {"stt_lang": "de-DE"}}}));
    expect_match(t, "it is recorded in some form", utterance,
                 J({"context": {"@either": [{"session": {"stt_lang": "de-DE"}}, {"stt_lang": "de-DE"}]}}));
}

SUITE("AUDIO-IN-1/5.2/carries-the-session", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    const Scope *capture = open_microphone(t, NAMED_SESSION);
    dictate(t, "$word");
    expect_value(t, "the utterance has it", given_utterance(t, capture)->context, NAMED_SESSION);
    expect_value(t, "the start signal has it",
                 await_frame(t, capture, in_any_dialect(t, RECORD_STARTED))->context, NAMED_SESSION);
    expect_value(t, "the end signal has it",
                 await_frame(t, capture, in_any_dialect(t, RECORD_ENDED))->context, NAMED_SESSION);
}

SUITE("AUDIO-IN-1/5.2/default-session", .needs = LISTENER, .alone = true)
{
    use_listener(t);
    const Scope *remote = open_microphone(t, NAMED_SESSION);
    dictate(t, "$word");
    given_utterance(t, remote);
    let_stack_react(t); /* the utterance may come in both dialects */
    expect_match(t, "a wake word's utterance is local, even after a named session's",
                 capture_command(t, "$word2"), IN_DEFAULT_SESSION);
}
