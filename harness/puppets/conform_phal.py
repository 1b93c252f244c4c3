"""Toolboxes for PHAL's tool service. "BOX.discover_tools" gives the names of the tools, and "BOX.NAME" runs one."""

from datetime import date
from typing import Any

from conform_puppet import forward
from ovos_plugin_manager.templates.agent_tools import AgentTool, ToolArguments, ToolBox, ToolOutput


class Arguments(ToolArguments):
    word: str = "unset"
    count: int = 1


class Output(ToolOutput):
    answer: str


class DatedOutput(Output):
    day: date


class Box(ToolBox):
    puppet: str
    names: tuple[str, ...]

    def __init__(self, toolbox_id: str | None = None, **settings: Any) -> None:
        """An older host passes the id, and no `config`."""
        super().__init__(toolbox_id or self.puppet, **settings)

    def discover_tools(self) -> list[Any]:
        return [self.tool(name) for name in forward(f"{self.puppet}.discover_tools", self.names, self=self)]

    def tool(self, name: str) -> Any:
        def run(arguments: Any) -> Any:
            try:
                return forward(f"{self.puppet}.{name}", {"answer": "neutral"}, self=self, **arguments.model_dump())
            except RuntimeError as error:
                # Hosts wrap failures in RuntimeErrors of their own, which must not pass for the tool's.
                raise LookupError(error) from None

        return AgentTool(name, f"The tool {name} of {self.puppet}.", Arguments, Output, run)


class BoxA(Box):
    puppet = "box-a"
    names = ("only_a", "shared")


class BoxB(Box):
    puppet = "box-b"
    names = ("only_b", "shared")
