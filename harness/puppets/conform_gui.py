"""Display adapters for ovos-gui, with the methods that upstream's development sources call. No release loads them."""

from typing import Any

from conform_puppet import forward
from ovos_plugin_manager.templates import gui


class Adapter(getattr(gui, "AbstractGUIPlugin", object)):  # type: ignore[misc]
    puppet: str

    def __init__(self, config: dict[str, Any] | None = None, bus: Any = None) -> None:
        self.config, self.bus = config, bus
        self.report("construct", config=config, has_bus=hasattr(bus, "emit"))

    def report(self, event: str, neutral: Any = None, **arguments: Any) -> Any:
        return forward(f"{self.puppet}.{event}", neutral, self=self, **arguments)

    def dispatch_template(self, template: str, skill_id: str, data: Any, session_id: Any = None) -> None:
        self.report("template", template=template, skill_id=skill_id, data=data, session_id=session_id)

    def on_session_update(self, skill_id: str, data: Any, session_id: Any = None) -> None:
        self.report("update", skill_id=skill_id, data=data, session_id=session_id)

    def on_namespace_activated(self, skill_id: str, session_id: Any = None) -> None:
        self.report("activated", skill_id=skill_id, session_id=session_id)

    def on_namespace_deactivated(self, skill_id: str, session_id: Any = None) -> None:
        self.report("deactivated", skill_id=skill_id, session_id=session_id)

    def on_idle(self) -> None:
        self.report("idle")

    def on_status_event(self, event_name: str, data: Any, session_id: Any = None) -> None:
        self.report("status", event_name=event_name, data=data, session_id=session_id)

    def any_client_connected(self) -> Any:
        return self.report("any_client_connected", False)


class ScreenA(Adapter):
    puppet = "screen-a"


class ScreenB(Adapter):
    puppet = "screen-b"
