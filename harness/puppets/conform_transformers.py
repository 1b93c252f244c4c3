"""Transformers of the six chains, and of typed slots.

The entry point `CHAIN__ID` gives the one with that id; "_" stands for "-".

Those whose chain has a `lang` parameter in TRANSFORM-1 accept one, and report it if they were given it.
"""

from typing import Any

from conform_puppet import forward
from conform_sound import labels, sound_of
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
        section = config or Configuration()[f"{self.chain}_transformers"][self.puppet]
        declared = {"priority": section["priority"]} if "priority" in section else {}
        base: Any = super()
        base.__init__(self.puppet, config=config, **declared)

    def report(self, neutral: Any, /, **arguments: Any) -> Any:
        return forward(f"{self.puppet}.transform", neutral, self=self, **arguments)


class Audio(Configured, transformers.AudioTransformer):
    def transform(self, audio_data: bytes, context: Any = None, **more: Any) -> Any:
        # The interface gives it the audio's format as attributes.
        metadata = {"sample_rate": self.sample_rate, "sample_width": self.sample_width, "channels": self.channels}
        heard = labels(audio_data) if isinstance(audio_data, bytes) else None
        return self.report((audio_data, {}), _audio=audio_data, heard=heard, format=metadata, context=context, **more)


class Utterance(Configured, transformers.UtteranceTransformer):
    def transform(self, utterances: list[str], context: Any = None, **more: Any) -> Any:
        return self.report((utterances, {}), utterances=utterances, context=context, **more)


class Metadata(Configured, transformers.MetadataTransformer):
    def transform(self, context: Any = None, **more: Any) -> Any:
        return self.report({}, context=context, **more)


class Intent(Configured, getattr(transformers, "IntentTransformer", object)):  # type: ignore[misc]
    def transform(self, intent: Any, **more: Any) -> Any:
        return self.report(intent, intent=intent, **more)


class Dialog(Configured, transformers.DialogTransformer):
    def transform(self, dialog: str, context: Any = None, **more: Any) -> Any:
        return self.report((dialog, context), dialog=dialog, context=context, **more)


class Speech(Configured, transformers.TTSTransformer):
    def transform(self, wav_file: str, context: Any = None, **more: Any) -> Any:
        return self.report((wav_file, context), path=wav_file, sound=sound_of(wav_file), context=context, **more)


class TypedSlots(Configured, getattr(transformers, "TypedSlotsTransformer", object)):  # type: ignore[misc]
    def __init__(self, config: dict[str, Any] | None = None) -> None:
        super().__init__(config)
        # The stage is optional. This tells a core that skips it from one that has none.
        print(f"the puppet {self.puppet} was loaded", flush=True)

    def transform(self, utterances: list[str], declared_types: Any, session: Any) -> Any:
        return self.report({}, utterances=utterances, declared_types=sorted(declared_types), session=session)


CHAINS = {
    "audio": Audio,
    "utterance": Utterance,
    "metadata": Metadata,
    "intent": Intent,
    "dialog": Dialog,
    "tts": Speech,
    "typed_slots": TypedSlots,
}
