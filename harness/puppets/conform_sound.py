"""Text that stands in for sound, so that a suite can read what was played or heard.

A clip is a WAV file whose samples are the text. A chunk from the microphone is a label padded with zeros.
"""

import wave


def write_clip(path: str, sound: str) -> None:
    with wave.open(path, "wb") as clip:
        clip.setparams((1, 1, 8000, 0, "NONE", ""))
        clip.writeframes(sound.encode())


def sound_of(path: object) -> str | None:
    try:
        with wave.open(str(path)) as clip:
            return str(clip.readframes(clip.getnframes()), errors="replace")
    except (OSError, EOFError, wave.Error):
        return None


def labels(audio: bytes) -> list[str]:
    return [label.decode(errors="replace") for label in audio.split(b"\0") if label]
