"""Plugins for the listener. A chunk of audio is a label padded with zeros, and the empty label is silence."""

import math
from array import array
from typing import Any

from conform_puppet import forward
from conform_sound import labels
from ovos_plugin_manager.templates import hotwords, microphone, stt, vad


class Microphone(microphone.Microphone):
    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def read_chunk(self) -> bytes:
        """The listener's timers count chunks, so its time stands still while this waits."""
        label: str = forward("mic.read", "", parked=True)
        return label.encode().ljust(self.chunk_size, b"\0")


class HummingMicrophone(Microphone):
    """For real plugins, which need sound: the label "hum" is a tone with the overtones of a voice."""

    def read_chunk(self) -> bytes:
        chunk = super().read_chunk()
        if labels(chunk) != ["hum"]:
            return chunk
        phases = (2 * math.pi * 125 * n / self.sample_rate for n in range(len(chunk) // 2))
        return array("h", (int(sum(5000 / k * math.sin(k * x) for k in range(1, 9))) for x in phases)).tobytes()


class VAD(vad.VADEngine):
    def is_silence(self, chunk: bytes) -> bool:
        return not labels(chunk)


class WakeWord(hotwords.HotWordEngine):
    """Fires on a chunk that is labelled with its own name."""

    heard = False

    def update(self, chunk: bytes) -> None:
        self.heard = self.key_phrase in labels(chunk)

    def found_wake_word(self) -> bool:
        heard, self.heard = self.heard, False
        return heard


class STT(stt.STT):
    available_languages = frozenset({"en-US", "de-DE", "fr-FR"})

    def transcribe(self, audio: Any, lang: str | None = None) -> Any:
        return forward("stt.transcribe", [], self=self, heard=labels(audio.frame_data), lang=lang)

    def execute(self, audio: Any, language: str | None = None) -> Any:
        return next((text for text, _confidence in self.transcribe(audio, language)), "")
