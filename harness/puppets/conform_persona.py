"""A chat engine for ovos-persona. It is not told whose it is, so its configuration holds that as `persona`."""

import itertools
from collections.abc import Iterator
from typing import Any

from conform_puppet import forward
from ovos_bus_client.message import dig_for_message
from ovos_plugin_manager.templates.agents import AgentMessage, ChatEngine, MessageRole


class Chat(ChatEngine):
    def stream_sentences(
        self, messages: list[Any], session_id: str = "default", lang: str | None = None, units: str | None = None
    ) -> Iterator[str]:
        """One call for each sentence, so that a suite can act in mid-answer. The neutral answer ends the stream."""
        asked = {"persona": self.config["persona"], "session_id": session_id, "lang": lang}
        # Some releases pass the language as `session_id`, which would leave the call with nothing of its case's.
        handled = dig_for_message()
        asked["asked_in"] = (handled and handled.context.get("session", {}).get("session_id")) or session_id
        said = [message.content for message in messages]
        for index in itertools.count():
            sentence = forward("chat.sentence", None, index=index, said=said, **asked)
            if sentence is None:
                return
            yield sentence

    def continue_chat(
        self,
        messages: list[Any],
        session_id: str = "default",
        lang: str | None = None,
        units: str | None = None,
        tools: Any = None,
    ) -> Any:
        return AgentMessage(MessageRole.ASSISTANT, " ".join(self.stream_sentences(messages, session_id, lang, units)))
