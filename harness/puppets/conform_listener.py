"""Plugins for the listener. A chunk of audio is a label padded with zeros, and the empty label is silence."""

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
