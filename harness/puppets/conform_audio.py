"""TTS plugins for ovos-audio. What they make is a WAV file whose samples are the sentence."""

from typing import Any

from conform_puppet import forward
from conform_sound import write_clip
from ovos_plugin_manager.templates.tts import TTS


class Voice(TTS):
    puppet = "voice"
    available_languages = frozenset({"en-US"})

    def get_tts(self, sentence: str, wav_file: str, lang: str | None = None, voice: str | None = None) -> Any:
        write_clip(wav_file, sentence)
        return forward(f"{self.puppet}.get_tts", (wav_file, None), self=self, sentence=sentence, lang=lang)


class SpareVoice(Voice):
    puppet = "spare-voice"
