"""A media provider for the OCP pipeline."""

from typing import Any

from conform_puppet import forward
from ovos_plugin_manager.templates.media_provider import MediaProvider


class Provider(MediaProvider):
    name = "puppet-provider"

    def search(self, signals: Any, lang: str = "en-us", **context: Any) -> Any:
        return forward("provider.search", [], self=self, signals=signals, lang=lang, **context)
