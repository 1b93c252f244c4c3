/* What holds of all speech and sound. */
#include "support/notes.h"

#define STARTED "ovos.audio.output.started"
#define ENDED "ovos.audio.output.ended"
#define SPEECH "ovos.audio.speech"
#define SOUNDS "ovos.audio.queue|ovos.audio.play_sound"
#define LISTEN_SECONDS 3.0

MONITOR("AUDIO-1/3.4/speech-is-returned", .label = "returned speech is base64 audio", .topics = SPEECH,
        .passes = J([{"type": "ovos.audio.speech", "data": {"audio": "UklGRg=="}}]),
        .fails = J([{"type": "ovos.audio.speech", "data": {"audio": "b'UklGRg=='"}}]))
{
    if (frame->legacy)
        rule_pattern(w, J({"data": {"audio": "@text"}}));
    else
        rule_pattern(w,
                     J({"data": {"audio": {"@all": ["@text", {"@not": {"@regex": "[^A-Za-z0-9+/=\\s]"}}]},
                                 "mime": {"@either": ["@empty", "@string"]},
                                 "sample_rate": {"@either": ["@empty", "@number"]},
                                 "listen": {"@either": ["@empty", "@boolean"]}}}));
}

MONITOR(
    "AUDIO-1/3.4/listen-after-speech",
    .label = "returned speech that asks for an answer opens the microphone",
    .topics = SPEECH "|ovos.mic.listen|" ENTRY,
    .passes =
        J([{"type": "ovos.audio.speech", "data": {"listen": true}, "at": 0}, {"type": "ovos.mic.listen", "at": 1},
           {"type": "later", "at": 9}]),
    .fails =
        J([{"type": "ovos.audio.speech", "data": {"listen": true}, "at": 0}, {"type": "later", "at": 9}]))
{
    if (g_str_equal(frame->topic, SPEECH)) {
        if (!frame->legacy && json_is_true(json_at(frame->data, "listen"))) {
            json_object_set_new(turn_state(w), "asked", json_true());
            rule_owed(w, LISTEN_SECONDS, "ovos.mic.listen after the speech", "none came");
        }
    } else if (json_object_del(turn_state(w), "asked") == 0) {
        rule_settled(w);
        rule_kept(w);
    }
}

/* Bytes that we do not recognise may be a container all the same, so only the sender's own word counts. */
MONITOR(
    "AUDIO-1/4.0/raw-is-declared", .label = "audio that is called raw has its sample rate",
    .topics = SPEECH "|" SOUNDS,
    .passes =
        J([{"type": "ovos.audio.queue", "data": {"audio": "AAAA", "mime": "audio/L16", "sample_rate": 8000}},
           {"type": "ovos.audio.queue", "data": {"audio": "UklGRg==", "mime": "audio/L16"}}]),
    .fails = J([{"type": "ovos.audio.queue", "data": {"audio": "AAAA", "mime": "audio/L16"}}]))
{
    if (!frame->legacy &&
        value_matches(
            w, frame->data,
            J({"mime": {"@regex": "(?i)^audio/(x-)?(l8|l16|l24|pcm|raw)\\b"},
               "audio": {"@all": ["@text", {"@not": {"@regex": "^(UklGR|T2dnU|ZkxhQ|Rk9ST|LnNuZ|SUQz)"}}]}})))
        rule_pattern(w, J({"data": {"sample_rate": "@number"}}));
}

MONITOR("AUDIO-1/4.1/one-source", .label = "a request for a sound has one source", .topics = SOUNDS,
        .passes = J([{"type": "ovos.audio.queue", "data": {"uri": "a.wav"}},
                     {"type": "mycroft.audio.play_sound", "data": {"binary_data": "52"}}]),
        .fails = J([{"type": "ovos.audio.play_sound", "data": {"uri": "a.wav", "audio": "AAAA"}}]))
{
    if (frame->legacy)
        rule_holds_if(
            w,
            value_matches(
                w, frame->data,
                J({"@either": [{"uri": "@text"}, {"filename": "@text"}, {"binary_data": "@text"}, {"audio": "@text"}]})),
            "a source", "none");
    else
        rule_holds_if(
            w,
            value_matches(
                w, frame->data,
                J({"@either": [{"uri": "@text", "audio": "@empty"}, {"uri": "@empty", "audio": "@text"}]})),
            "either uri or audio", "both or neither");
}

/* Whether this signal came last time too. One queue may serve several sessions, and end in another than it
 * began in, so the opposite signal counts for them all. */
static bool repeats(Watch *w, const Heard *frame, const char *signal)
{
    if (!g_str_equal(frame->topic, signal)) {
        json_object_clear(trace_state(w));
        return false;
    }
    return note_add(note_on(w, sender_and_session(w, frame)), "signals", 1) > 1;
}

MONITOR(
    "AUDIO-1/5.1/output-started", .label = "playback starts once before it ends, with no payload",
    .topics = STARTED "|" ENDED,
    .passes =
        J([{"type": "ovos.audio.output.started"}, {"type": "ovos.audio.output.ended"}, {"type": "ovos.audio.output.started"}]),
    .fails = J([{"type": "ovos.audio.output.started"}, {"type": "ovos.audio.output.started"}]))
{
    if (repeats(w, frame, STARTED))
        rule_broken(w, "an end between two starts", "a second start");
    else if (g_str_equal(frame->topic, STARTED))
        rule_holds_if(w, frame->legacy || !json_object_size(frame->data), "no payload", "a payload");
}

/* The legacy signal promises only that there is silence, which a second one does not belie. */
MONITOR(
    "AUDIO-1/5.2/output-ended", .label = "playback ends once, with no payload", .topics = STARTED "|" ENDED,
    .passes =
        J([{"type": "ovos.audio.output.ended"}, {"type": "ovos.audio.output.started"}, {"type": "ovos.audio.output.ended"}]),
    .fails =
        J([{"type": "ovos.audio.output.started"}, {"type": "ovos.audio.output.ended"}, {"type": "ovos.audio.output.ended"}]))
{
    if (repeats(w, frame, ENDED) && !frame->legacy)
        rule_broken(w, "a start between two ends", "a second end");
    else if (g_str_equal(frame->topic, ENDED))
        rule_holds_if(w, frame->legacy || !json_object_size(frame->data), "no payload", "a payload");
}

MONITOR(
    "AUDIO-1/5.3/status-response", .label = "whether it speaks is said on the response topic",
    .topics = "ovos.audio.is_speaking|ovos.audio.is_speaking.response|mycroft.audio.is_speaking",
    .passes =
        J([{"type": "ovos.audio.is_speaking"}, {"type": "ovos.audio.is_speaking.response", "data": {"speaking": false}}]),
    .fails = J([{"type": "ovos.audio.is_speaking", "data": {"speaking": false}}]))
{
    if (!g_str_equal(frame->topic, "ovos.audio.is_speaking"))
        rule_pattern(w, J({"data": {"speaking": "@boolean"}}));
    else if (!frame->legacy && json_at(frame->data, "speaking"))
        rule_broken(w, "an answer on ovos.audio.is_speaking.response", "an answer on the query's topic");
}
