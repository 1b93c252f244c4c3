"""Backends for ovos-media. The calls of the one for audio are "backend.METHOD", and for video "video.METHOD"."""

import threading
from typing import Any

from conform_puppet import forward
from ovos_plugin_manager.templates.media import AudioPlayerBackend, MediaBackend, VideoPlayerBackend


class Forwarding(MediaBackend):
    puppet: str

    def __init__(self, config: dict[str, Any] | None = None, bus: Any = None) -> None:
        super().__init__(config, bus)
        threading.Thread(target=self.keep_desk, daemon=True).start()

    def keep_desk(self) -> None:
        """Stands for the thread on which a real backend learns that its track has ended or failed."""
        while True:
            forward(f"{self.puppet}.desk", None, parked=True, self=self)

    def supported_uris(self) -> list[str]:
        return ["file"]

    def load_track(self, uri: str, metadata: dict[str, Any] | None = None) -> None:
        forward(f"{self.puppet}.load_track", None, self=self, uri=uri)
        super().load_track(uri, metadata)

    def play(self) -> Any:
        return forward(f"{self.puppet}.play", None, self=self)

    def stop(self) -> Any:
        return forward(f"{self.puppet}.stop", True, self=self)

    def pause(self) -> Any:
        return forward(f"{self.puppet}.pause", None, self=self)

    def resume(self) -> Any:
        return forward(f"{self.puppet}.resume", None, self=self)

    def lower_volume(self) -> Any:
        return forward(f"{self.puppet}.lower_volume", None, self=self)

    def restore_volume(self) -> Any:
        return forward(f"{self.puppet}.restore_volume", None, self=self)

    def get_track_length(self) -> Any:
        return forward(f"{self.puppet}.get_track_length", 600_000, self=self)

    def get_track_position(self) -> Any:
        return forward(f"{self.puppet}.get_track_position", 0, self=self)

    def set_track_position(self, milliseconds: int) -> Any:
        return forward(f"{self.puppet}.set_track_position", None, self=self, milliseconds=milliseconds)


class Backend(Forwarding, AudioPlayerBackend):
    puppet = "backend"


class VideoBackend(Forwarding, VideoPlayerBackend):
    puppet = "video"
