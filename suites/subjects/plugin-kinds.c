#include "subjects/plugin-work.h"

/* conform_subject.py follows these methods of the subject, in this service. */
#define FOLLOWED(service, groups, methods)                                                                  \
    .setup.env = "{\"" service "\": {\"CONFORM_SUBJECT\": {\"name\": \"$subject\", \"journal\": \"" JOURNAL \
                 "\", \"groups\": \"" groups "\", \"methods\": \"" methods "\"}}}"
#define IN(service) .needs = (service), .unwatched = (service), .unsplit = true

#define METADATA_GROUPS "opm.transformer.metadata neon.plugin.metadata"
#define AUDIO_GROUPS "opm.transformer.audio neon.plugin.audio"
#define TTS_GROUPS "opm.tts mycroft.plugin.tts"
#define STT_GROUPS "opm.stt mycroft.plugin.stt"
#define VAD_GROUPS "opm.VAD ovos.plugin.VAD"
#define WAKE_WORD_GROUPS "opm.wake_word mycroft.plugin.wake_word"

static const Profile metadata = {"metadata", IN(CORE), FOLLOWED("core", METADATA_GROUPS, "bind transform"),
                                 .setup.config =
                                     J({"metadata_transformers": {"$subject": {"active": true}}})};

static const Profile dialog = {"dialog", IN(AUDIO),
                               FOLLOWED("audio", "opm.transformer.dialog", "bind transform"),
                               .setup.config = J({"dialog_transformers": {"$subject": {"active": true}}})};

static const Profile effect = {"effect", IN(AUDIO),
                               FOLLOWED("audio", "opm.transformer.tts", "bind transform"),
                               .setup.config = J({"tts_transformers": {"$subject": {"active": true}}})};

static const Profile tts = {"tts", IN(AUDIO), FOLLOWED("audio", TTS_GROUPS, "init execute get_tts"),
                            .setup.config = J({"tts": {"module": "$subject", "fallback_module": ""}})};

/* Real plugins get the rate of a real device. A capture ends after 2 s, whatever a VAD makes of it. */
#define LISTENING(members)                                                      \
    "\"listener\": {\"sample_rate\": 16000, \"recording_timeout\": 2, " members \
    "\"microphone\": {\"mic\": {\"sample_rate\": 16000}}}"
#define HUMMING                                                     \
    .setup.puppets = "{\"opm.microphone ovos.plugin.microphone\": " \
                     "{\"mic\": \"conform_listener:HummingMicrophone\"}}"

static const Profile audio = {
    "filter", IN(LISTENER), HUMMING,
    FOLLOWED("listener", AUDIO_GROUPS,
             "bind feed_audio_chunk feed_hotword_chunk feed_speech_chunk feed_speech_utterance transform"),
    .setup.config = "{" LISTENING("") ", \"audio_transformers\": {\"$subject\": {\"active\": true}}}"};

static const Profile stt = {
    "stt", IN(LISTENER), HUMMING,
    FOLLOWED("listener", STT_GROUPS, "stream_start stream_data stream_stop transcribe"),
    .setup.config = "{" LISTENING("") ", \"stt\": {\"module\": \"$subject\"}}"};

static const Profile vad = {"vad", IN(LISTENER), HUMMING,
                            FOLLOWED("listener", VAD_GROUPS, "is_silence reset"),
                            .setup.config = "{" LISTENING("\"VAD\": {\"module\": \"$subject\"}, ") "}"};

/* Not hey_mycroft, whose shipped settings are another plugin's. */
static const Profile wake_word = {
    "wake", IN(LISTENER), HUMMING,
    FOLLOWED("listener", WAKE_WORD_GROUPS, "bind update found_wake_word reset"),
    .setup.config = "{" LISTENING("") ", \"hotwords\": {\"hey_computer\": "
                                      "{\"module\": \"$subject\", \"listen\": true, \"active\": true}}}"};

#define BACKEND(medium)                                                                                 \
    {                                                                                                   \
        medium, IN(MEDIA),                                                                              \
            FOLLOWED("media", "opm.media." medium, "supported_uris load_track play pause resume stop"), \
            .setup.config =                                                                             \
                "{\"media\": {\"" medium "_players\": {\"$subject\": {\"module\": \"$subject\"}}}}",    \
            .setup.puppets = "{\"opm.media.audio\": {\"puppet-backend\": null}}"                        \
    }

static const Profile audio_backend = BACKEND("audio"), video_backend = BACKEND("video"),
                     web_backend = BACKEND("web");

#define NO_OTHER_TOOLBOX .setup.puppets = "{\"opm.agents.toolbox\": {\"box-a\": null, \"box-b\": null}}"

static const Profile phal = {"phal", IN(PHAL), FOLLOWED("phal", PHAL_GROUPS, "*"), NO_OTHER_TOOLBOX};

static const Profile toolbox = {
    "toolbox", IN(PHAL), FOLLOWED("phal", "opm.agents.toolbox", "handle_discover discover_tools call_tool"),
    NO_OTHER_TOOLBOX};

#define KIND(kind, groups, its_profile) \
    CASE(kind, .subject_as = kind, .subjects = groups, .profile = &its_profile)
#define TRANSFORMERS_CLOSERS "shutdown default_shutdown"

const Kind plugin_kinds[KIND_COUNT] = {
    {KIND("metadata transformer", METADATA_GROUPS, metadata), "core", send_utterance, "transform",
     J({"value": {"@all": ["@object", {"object": "@absent"}]}}), "a context", TRANSFORMERS_CLOSERS},
    {KIND("dialog transformer", "opm.transformer.dialog", dialog), "audio", send_speech, "transform",
     J({"value": ["@string", "@object"]}), "the dialog and a context", TRANSFORMERS_CLOSERS},
    {KIND("TTS transformer", "opm.transformer.tts", effect), "audio", send_speech, "transform",
     J({"value": ["@text", "@object"], "size": {"@all": ["@integer", {"@not": 0}]}}),
     "the path of a file with audio in it, and a context", TRANSFORMERS_CLOSERS},
    {KIND("audio transformer", AUDIO_GROUPS, audio), "listener", play_to_microphone, "transform",
     J({"value": [{"bytes": "@integer"}, "@object"]}), "audio as bytes, and a dict", TRANSFORMERS_CLOSERS},
    {KIND("TTS", TTS_GROUPS, tts), "audio", send_speech, "get_tts",
     J({"value": ["@text", {"@either": [null, "@any"]}], "size": {"@all": ["@integer", {"@not": 0}]}}),
     "the path of a file with audio in it, and phonemes or None", "shutdown"},
    {KIND("STT", STT_GROUPS, stt), "listener", play_to_microphone, "transcribe",
     J({"value": {"@either": [null, {"@all": ["@array", {"@each": [{"@either": [null, "@string"]}, "@number"]}]}]}}),
     "a list of transcripts, each a text and a confidence", "shutdown"},
    {KIND("VAD", VAD_GROUPS, vad), "listener", play_to_microphone, "is_silence",
     J({"value": {"@either": ["@boolean", 0, 1]}}), "True or False", "stop"},
    {KIND("wake word", WAKE_WORD_GROUPS, wake_word), "listener", play_to_microphone, "found_wake_word",
     J({"value": {"@either": ["@boolean", 0, 1, null]}}), "True or False", "shutdown"},
    {KIND("audio backend", "opm.media.audio", audio_backend), "media", play_track, "play",
     .closers = "shutdown"},
    {KIND("video backend", "opm.media.video", video_backend), "media", play_track, "play",
     .closers = "shutdown"},
    {KIND("web backend", "opm.media.web", web_backend), "media", play_track, "play", .closers = "shutdown"},
    {KIND("PHAL", PHAL_GROUPS, phal), "phal", send_users_message, .closers = "shutdown"},
    {KIND("toolbox", "opm.agents.toolbox", toolbox), "phal", use_toolbox, "discover_tools",
     J({"value": {"@all": ["@array", {"@each": {"name": "@text"}}]}}), "a list of AgentTool", "shutdown"},
};
