"""Pipeline plugins for ovos-core. A plugin is not told its id, so its configuration holds it as `puppet`."""

from typing import Any

from conform_puppet import forward
from ovos_bus_client.session import SessionManager
from ovos_plugin_manager.templates.pipeline import ConfidenceMatcherPipeline, PipelinePlugin


def forward_match(plugin: Any, method: str, utterances: list[str], lang: str, message: Any) -> Any:
    name = f"{plugin.config['puppet']}.{method}"
    session = SessionManager.get(message)
    return forward(name, None, self=plugin, utterances=utterances, lang=lang, message=message, session=session)


class Pipeline(PipelinePlugin):
    def match(self, utterances: list[str], lang: str, message: Any) -> Any:
        return forward_match(self, "match", utterances, lang, message)


class TieredPipeline(ConfidenceMatcherPipeline):
    def match_high(self, utterances: list[str], lang: str, message: Any) -> Any:
        return forward_match(self, "match_high", utterances, lang, message)

    def match_medium(self, utterances: list[str], lang: str, message: Any) -> Any:
        return forward_match(self, "match_medium", utterances, lang, message)

    def match_low(self, utterances: list[str], lang: str, message: Any) -> Any:
        return forward_match(self, "match_low", utterances, lang, message)
