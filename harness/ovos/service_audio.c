/* ovos-audio, with no sound card. suites/support/speaker.h names its puppets. */
#include "ovos/services.h"

const Service audio_service = {
    .name = "audio",
    .bit = AUDIO,
    .package = "ovos-audio",
    .module = "ovos_audio",
    .probes = {"mycroft.audio.is_ready"},
    .errands = {"ovos.audio.is_speaking", "mycroft.audio.speak.status"},
    .calls = "*.get_tts player.play dialog-* tts-*",
    /* A format with no command line would go to a real player. */
    .setup.config = J({
        "tts": {"module": "voice", "fallback_module": "spare-voice",
                "voice": {"enable_cache": false}, "spare-voice": {"enable_cache": false}},
        "enable_old_audioservice": false, "disable_ocp": true,
        "play_wav_cmdline": "/bin/sh $home/player %1 wav", "play_mp3_cmdline": "/bin/sh $home/player %1 mp3",
        "play_ogg_cmdline": "/bin/sh $home/player %1 ogg",
        "dialog_transformers": {"dialog-middle": {"active": true}, "dialog-late": {"priority": 100},
                                "dialog-early": {"priority": 7}},
        "tts_transformers": {"tts-middle": {"active": true}, "tts-late": {"priority": 100},
                             "tts-early": {"priority": 7}}}),
    .setup.puppets = J({
        "opm.tts mycroft.plugin.tts": {"voice": "conform_audio:Voice",
                                       "spare-voice": "conform_audio:SpareVoice"},
        "opm.transformer.dialog": {"dialog-middle": "conform_transformers:dialog__dialog_middle",
                                   "dialog-late": "conform_transformers:dialog__dialog_late",
                                   "dialog-early": "conform_transformers:dialog__dialog_early"},
        "opm.transformer.tts": {"tts-middle": "conform_transformers:tts__tts_middle",
                                "tts-late": "conform_transformers:tts__tts_late",
                                "tts-early": "conform_transformers:tts__tts_early"}}),
    /* The command line is split at spaces with no quoting, and Python's path may hold one. */
    .setup.files =
        J({"player": "exec \"$$CONFORM_PYTHON\" -IS \"$puppets/conform_player.py\" \"$$CONFORM_PUPPET_SOCKET\" \"$$@\"\n"}),
    .setup.env = J({"audio": {"CONFORM_PYTHON": "$python"}}),
};
