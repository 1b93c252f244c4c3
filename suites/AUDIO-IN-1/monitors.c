/* What holds of every capture, and of sleep. */
#include "support/notes.h"

#define STARTED "ovos.listener.record.started"
#define ENDED "ovos.listener.record.ended"
#define FAILED "ovos.stt.failed"
#define WAKE_WORD "ovos.listener.wakeword"
#define AWOKEN "ovos.listener.awoken"

/* Anybody may send an utterance. A listener signs its own, and a skill that passes one on signs it again. */
static bool is_transcript(const Heard *frame)
{
    if (!g_str_equal(frame->topic, ENTRY))
        return false;
    if (frame->sender)
        return g_str_equal(frame->sender, "listener");
    return g_str_has_suffix(field(frame->context, "client_name"), "listener") &&
           !json_at(frame->context, "skill_id") && !json_at(frame->context, "utterance_id");
}

MONITOR(
    "AUDIO-IN-1/5/emits-utterance", .label = "a listener's utterance has its candidates and language",
    .topics = ENTRY,
    .passes =
        J([{"type": "ovos.utterance.handle", "data": {"utterances": ["hi"]}},
           {"type": "ovos.utterance.handle", "data": {"utterances": ["hi"], "lang": "en"}, "context": {"client_name": "a_listener"}}]),
    .fails =
        J([{"type": "ovos.utterance.handle", "data": {"utterances": ["hi"]}, "context": {"client_name": "a_listener"}}]))
{
    if (is_transcript(frame))
        rule_pattern(w, frame->legacy ? J({"data": {"utterances": {"@each": "@string"}}})
                                      : J({"data": {"utterances": {"@each": "@string"}, "lang": "@text"}}));
}

MONITOR(
    "AUDIO-IN-1/5/no-phantom-utterance", .label = "a listener's utterance has words", .topics = ENTRY,
    .passes =
        J([{"type": "ovos.utterance.handle", "data": {"utterances": ["hi"]}, "context": {"client_name": "a_listener"}}]),
    .fails =
        J([{"type": "ovos.utterance.handle", "data": {"utterances": [" "]}, "context": {"client_name": "a_listener"}}]))
{
    if (is_transcript(frame))
        rule_holds_if(w, value_matches(w, frame->data, J({"utterances": {"@has": {"@regex": "\\S"}}})),
                      "a candidate that is not blank", "none");
}

/* Transcription may lag behind capture, so outcomes are counted against captures. */
MONITOR(
    "AUDIO-IN-1/5/failure-stands-alone", .label = "no utterance follows the failure of its capture",
    .topics = STARTED "|" FAILED "|" ENTRY,
    .passes =
        J([{"type": "ovos.listener.record.started"}, {"type": "ovos.stt.failed"}, {"type": "ovos.listener.record.started"},
           {"type": "ovos.utterance.handle", "context": {"client_name": "a_listener"}}]),
    .fails = J([{"type": "ovos.listener.record.started"}, {"type": "ovos.stt.failed"},
                {"type": "ovos.utterance.handle", "context": {"client_name": "a_listener"}}]))
{
    if (g_str_equal(frame->topic, ENTRY) && !is_transcript(frame))
        return;
    json_t *note = note_on(w, sender_and_session(w, frame));
    bool failed = json_object_del(note, "failed") == 0;
    if (g_str_equal(frame->topic, STARTED)) {
        note_add(note, "captures", 1);
        if (failed)
            rule_kept(w);
        return;
    }
    if (failed && g_str_equal(frame->topic, ENTRY))
        rule_broken(w, "nothing more from a capture that failed", "an utterance");
    if (field_int(note, "captures") && !note_add(note, "captures", -1) && g_str_equal(frame->topic, FAILED))
        json_object_set_new(note, "failed", json_true());
}

MONITOR(
    "AUDIO-IN-1/5.1/writes-stt-lang", .label = "a listener's session names the language of STT",
    .topics = ENTRY,
    .passes =
        J([{"type": "ovos.utterance.handle", "context": {"client_name": "a_listener", "session": {"stt_lang": "en"}}}]),
    .fails =
        J([{"type": "ovos.utterance.handle", "context": {"client_name": "a_listener", "session": {"lang": "en"}}}]))
{
    if (is_transcript(frame) && !frame->legacy && frame->session)
        rule_holds_if(w, *field(frame->session, "stt_lang"), "session.stt_lang", "none");
}

MONITOR("AUDIO-IN-1/6.1/record-started", .label = "the start of a capture has no payload", .topics = STARTED,
        .passes = J([{"type": "ovos.listener.record.started", "data": {}}]),
        .fails = J([{"type": "ovos.listener.record.started", "data": {"lang": "en"}}]))
{
    if (!frame->legacy)
        rule_holds_if(w, !json_object_size(frame->data), "no payload", "a payload");
}

/* A capture may last for any time, so only the next one shows that an end is missing. */
MONITOR("AUDIO-IN-1/6.2/record-ended", .label = "each capture ends before the next, with no payload",
        .topics = STARTED "|" ENDED,
        .passes = J([{"type": "ovos.listener.record.ended"}, {"type": "ovos.listener.record.started"},
                     {"type": "ovos.listener.record.ended"}, {"type": "ovos.listener.record.started"}]),
        .fails = J([{"type": "recognizer_loop:record_begin"}, {"type": "recognizer_loop:record_begin"}]))
{
    if (g_str_equal(frame->topic, ENDED)) {
        json_object_clear(trace_state(w));
        rule_holds_if(w, frame->legacy || !json_object_size(frame->data), "no payload", "a payload");
    } else if (note_add(note_on(w, sender_and_session(w, frame)), "starts", 1) > 1) {
        rule_broken(w, "an end between two starts", "a capture with no end");
    }
}

MONITOR("AUDIO-IN-1/6.3/sleep-is-acknowledged", .label = "the answer to a sleep request has no payload",
        .topics = "ovos.listener.sleep.response", .passes = J([{"type": "ovos.listener.sleep.response"}]),
        .fails = J([{"type": "ovos.listener.sleep.response", "data": {"error": "asleep"}}]))
{
    rule_holds_if(w, !json_object_size(frame->data), "no payload", "a payload");
}

MONITOR("AUDIO-IN-1/6.3/sleep-query", .label = "the answer says whether it is asleep",
        .topics = "ovos.listener.sleep.query.response",
        .passes = J([{"type": "ovos.listener.sleep.query.response", "data": {"asleep": false}}]),
        .fails = J([{"type": "ovos.listener.sleep.query.response", "data": {"state": "sleeping"}}]))
{
    rule_pattern(w, J({"data": {"asleep": "@boolean"}}));
}

/* It is known to be awake once it has answered a wake request, until anything may have put it to sleep. */
MONITOR(
    "AUDIO-IN-1/6.4/wake-while-awake", .label = "a listener that is awake is not woken again",
    .topics = AWOKEN
    "|ovos.listener.wake|recognizer_loop:wake_up|ovos.listener.sleep|recognizer_loop:state.set",
    .passes =
        J([{"type": "ovos.listener.wake"}, {"type": "ovos.listener.awoken"}, {"type": "ovos.listener.wake"},
           {"type": "ovos.listener.sleep"}, {"type": "ovos.listener.wake"}, {"type": "ovos.listener.awoken"}]),
    .fails = J([{"type": "ovos.listener.wake"}, {"type": "ovos.listener.awoken"},
                {"type": "ovos.listener.wake"}, {"type": "ovos.listener.awoken"}]))
{
    json_t *state = trace_state(w);
    if (strstr(frame->topic, "wake")) {
        json_object_set_new(state, "asked", json_true());
        return;
    }
    bool asked = json_object_del(state, "asked") == 0, awake = json_at(state, "awake"),
         awoken = g_str_equal(frame->topic, AWOKEN);
    if (asked && awake && !frame->legacy)
        rule_holds_if(w, !awoken, "no signal", "ovos.listener.awoken");
    if (!awoken)
        json_object_clear(state);
    else if (asked)
        json_object_set_new(state, "awake", json_true());
}

MONITOR("AUDIO-IN-1/6.4/awoken", .label = "the signal of waking has no payload", .topics = AWOKEN,
        .passes = J([{"type": "ovos.listener.awoken"}]),
        .fails = J([{"type": "ovos.listener.awoken", "data": {"by": "voice"}}]))
{
    if (!frame->legacy)
        rule_holds_if(w, !json_object_size(frame->data), "no payload", "a payload");
}

MONITOR("AUDIO-IN-1/6.5/wake-word-signal", .label = "a wake word is announced with its phrase",
        .topics = WAKE_WORD,
        .passes = J([{"type": "ovos.listener.wakeword", "data": {"wake_word": "hey you"}}]),
        .fails = J([{"type": "ovos.listener.wakeword", "data": {"utterance": "hey you"}}]))
{
    rule_pattern(w, J({"data": {"wake_word": "@text", "lang": {"@either": ["@empty", "@string"]}}}));
}

MONITOR(
    "AUDIO-IN-1/6.5/only-before-its-capture", .label = "a wake word is announced before its capture starts",
    .topics = WAKE_WORD "|" STARTED "|" ENDED,
    .passes =
        J([{"type": "ovos.listener.wakeword"}, {"type": "ovos.listener.record.started"}, {"type": "ovos.listener.record.ended"}]),
    .fails = J([{"type": "ovos.listener.record.ended"}, {"type": "ovos.listener.record.started"},
                {"type": "ovos.listener.wakeword"}, {"type": "ovos.listener.record.ended"}]))
{
    /* The initials of the session's last signals. */
    json_t *note = note_on(w, sender_and_session(w, frame));
    const char *before = field(note, "signals"),
               *signals = worded(w, "%s%c", before + (strlen(before) == 4), strrchr(frame->topic, '.')[1]);
    json_object_set_new(note, "signals", json_string(signals));
    if (g_str_has_suffix(signals, "ws"))
        rule_kept(w);
    else if (g_str_equal(signals, "eswe"))
        rule_broken(w, "the wake word, and then the start", "the wake word inside the capture");
}
