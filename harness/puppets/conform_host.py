"""The skill host: a process on the real bus client that makes ovos-workshop skills, and library calls, to order."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pkgutil import resolve_name
from typing import Any

from conform_puppet import forward
from ovos_bus_client import MessageBusClient
from ovos_bus_client.session import SessionManager
from pyee.executor import ExecutorEventEmitter

# A case keeps one desk while it runs, so there are more than a stack runs cases at once.
DESKS = 32


def report(skill: Any, method: str, neutral: Any = None, **arguments: Any) -> Any:
    return forward(f"{skill.skill_id}.{method}", neutral, self=skill, **arguments)


class Hooks:
    """The methods that a skill can be told to forward. ovos-workshop reads their parameters' names."""

    def initialize(self) -> Any:
        return report(self, "initialize")

    def can_stop(self, message: Any) -> Any:
        return report(self, "can_stop", False, message=message)

    def stop_session(self, session: Any) -> Any:
        return report(self, "stop_session", False, session=session)

    def stop(self) -> Any:
        return report(self, "stop", False)

    def can_converse(self, message: Any) -> Any:
        return report(self, "can_converse", False, message=message)

    def converse(self, message: Any) -> Any:
        return report(self, "converse", False, message=message)

    def can_answer(self, message: Any) -> Any:
        return report(self, "can_answer", False, message=message)

    def common_query(self, phrase: str, lang: str) -> Any:
        return report(self, "common_query", None, phrase=phrase, lang=lang)


def skill_class(bases: list[str], hooks: str) -> type:
    """A subclass of the first of `bases` that this release has, whose `hooks` forward."""
    members = {hook: getattr(Hooks, hook) for hook in hooks.split()}
    if "common_query" in members:
        members["common_query"] = resolve_name("ovos_workshop.decorators:common_query")()(members["common_query"])
    for base in bases:
        try:
            return type("PuppetSkill", (resolve_name(base),), members)
        except (ImportError, AttributeError):
            continue
    raise ImportError(f"none of {bases} exists")


def keep_desk(bus: Any) -> None:
    while True:
        forward("host.desk", None, parked=True, _bus=bus, _skill_class=skill_class)


def main() -> None:
    # Handlers that a suite holds must not use up the threads that other skills need.
    bus = MessageBusClient(emitter=ExecutorEventEmitter(ThreadPoolExecutor(256)))
    bus.run_in_thread()
    resolve_name("ovos_workshop.skills.ovos:OVOSSkill")
    bus.connected_event.wait()
    SessionManager.connect_to_bus(bus)
    for _ in range(DESKS):
        threading.Thread(target=keep_desk, args=(bus,), daemon=True).start()
    bus.on("conform.host.is_ready", lambda message: bus.emit(message.response({"status": True})))
    threading.Event().wait()


if __name__ == "__main__":
    main()
