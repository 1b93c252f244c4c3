"""Transformers for ovos-core. The entry point `CHAIN__ID` gives the one with that id; "_" stands for "-"."""

from typing import Any

from conform_puppet import forward
from ovos_config import Configuration
from ovos_plugin_manager.templates import transformers


def __getattr__(name: str) -> type:
    """A class per id, since a transformer is not told its id and older releases pass it no configuration."""
    chain, _, puppet = name.partition("__")
    if chain not in CHAINS:
        raise AttributeError(name)
    return type(name, (CHAINS[chain],), {"puppet": puppet.replace("_", "-"), "chain": chain})


class Configured:
    puppet: str
    chain: str

    def __init__(self, config: dict[str, Any] | None = None) -> None:
        config = config or Configuration()[f"{self.chain}_transformers"][self.puppet]
        base: Any = super()
        base.__init__(self.puppet, config.get("priority", 50), config)


class Utterance(Configured, transformers.UtteranceTransformer):
    def transform(self, utterances: list[str], context: Any = None) -> Any:
        return forward(f"{self.puppet}.transform", (utterances, {}), self=self, utterances=utterances, context=context)


class Metadata(Configured, transformers.MetadataTransformer):
    def transform(self, context: Any = None) -> Any:
        return forward(f"{self.puppet}.transform", {}, self=self, context=context)


class Intent(Configured, getattr(transformers, "IntentTransformer", object)):  # type: ignore[misc]
    def transform(self, intent: Any) -> Any:
        return forward(f"{self.puppet}.transform", intent, self=self, intent=intent)


CHAINS = {"utterance": Utterance, "metadata": Metadata, "intent": Intent}
