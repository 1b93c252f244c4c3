/* ovos-dinkum-listener, with no microphone. suites/support/microphone.h names its puppets. */
#include "ovos/services.h"

const Service listener_service = {
    .name = "listener",
    .bit = LISTENER,
    .package = "ovos-dinkum-listener",
    .module = "ovos_dinkum_listener",
    .probes = {"mycroft.voice.is_ready"},
    .errands = {"ovos.listener.sleep.query", "recognizer_loop:state.get"},
    .calls = "mic.* stt.* audio-*",
    /* One chunk of speech begins a command, and one of silence ends it. The rate is not the default one.
     * Older releases look for the audio transformers under `listener`. */
    .setup.config = J({
        "confirm_listening": false, "secondary_langs": ["de-DE", "fr-FR"], "stt": {"module": "stt"},
        "listener": {"microphone": {"module": "mic", "mic": {"sample_rate": 8000}}, "sample_rate": 8000,
                     "VAD": {"module": "vad"}, "wake_word": "hey_puppet",
                     "vad_pre_wake_enabled": false, "remove_silence": false, "fake_barge_in": false,
                     "speech_begin": 0.1, "silence_end": 0.1, "max_transcripts": 3,
                     "audio_transformers": {"audio-middle": {}, "audio-late": {}, "audio-early": {}}},
        "hotwords": {"hey_puppet": {"module": "wake-word", "listen": true},
                     "salut_pantin": {"module": "wake-word", "listen": true, "active": true,
                                      "stt_lang": "fr-FR"},
                     "wake_up": {"module": "wake-word", "wakeup": true},
                     "stop_recording": {"active": false}},
        "audio_transformers": {"audio-middle": {"active": true}, "audio-late": {"priority": 100},
                               "audio-early": {"priority": 7}}}),
    .setup.puppets = J({
        "opm.microphone ovos.plugin.microphone": {"mic": "conform_listener:Microphone"},
        "opm.VAD ovos.plugin.VAD": {"vad": "conform_listener:VAD"},
        "opm.wake_word mycroft.plugin.wake_word": {"wake-word": "conform_listener:WakeWord"},
        "opm.stt mycroft.plugin.stt": {"stt": "conform_listener:STT"},
        "opm.transformer.audio neon.plugin.audio": {
            "audio-middle": "conform_transformers:audio__audio_middle",
            "audio-late": "conform_transformers:audio__audio_late",
            "audio-early": "conform_transformers:audio__audio_early"}}),
    /* Unanswered, this costs a boot 3 s. */
    .setup.answers =
        J({"mycroft.volume.get": {"type": "mycroft.volume.get.response", "data": {"percent": 0.5}}}),
};
