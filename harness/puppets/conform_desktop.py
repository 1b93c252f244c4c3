"""The programs on a stack's private D-Bus: an MPRIS client, and external players. Orders come to "desktop.desk"."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import partial
from typing import Any

from conform_puppet import forward
from dbus_next import Message, MessageType, Variant
from dbus_next.aio import MessageBus
from ovos_bus_client import MessageBusClient

PATH = "/org/mpris/MediaPlayer2"
PLAYER = "org.mpris.MediaPlayer2.Player"
PROPERTIES = "org.freedesktop.DBus.Properties"
METHODS = ("Play", "Pause", "PlayPause", "Stop", "Next", "Previous")
SEEK_AND_MODES = """
  <method name="Seek"><arg type="x" direction="in"/></method>
  <method name="SetPosition"><arg type="o" direction="in"/><arg type="x" direction="in"/></method>
  <property name="Shuffle" type="b" access="readwrite"/><property name="LoopStatus" type="s" access="readwrite"/>
  <property name="Position" type="x" access="read"/><property name="CanSeek" type="b" access="read"/>
  <property name="CanControl" type="b" access="read"/>
"""
INTROSPECTION = f"""<node>
<interface name="{PLAYER}">{"".join(f'<method name="{method}"/>' for method in METHODS)}
  <property name="PlaybackStatus" type="s" access="read"/><property name="Metadata" type="a{{sv}}" access="read"/>
</interface>
<interface name="{PROPERTIES}">
  <signal name="PropertiesChanged"><arg type="s"/><arg type="a{{sv}}"/><arg type="as"/></signal>
</interface></node>"""

loop = asyncio.new_event_loop()


def run(work: Coroutine[Any, Any, Any]) -> Any:
    return asyncio.run_coroutine_threadsafe(work, loop).result()


async def connect() -> Any:
    return await MessageBus().connect()


def unwrap(value: Any) -> Any:
    if isinstance(value, Variant):
        return unwrap(value.value)
    return {key: unwrap(item) for key, item in value.items()} if isinstance(value, dict) else value


class Client:
    def __init__(self) -> None:
        self.bus = run(connect())

    def ask(self, name: str, path: str, interface: str, member: str, signature: str = "", *body: Any) -> Any:
        reply = run(self.bus.call(Message(name, path, interface, member, signature=signature, body=list(body))))
        if reply.message_type == MessageType.ERROR:
            raise RuntimeError(reply.error_name)
        return unwrap(reply.body[0]) if reply.body else None

    def players(self) -> list[str]:
        names = self.ask("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "ListNames")
        return [name for name in names if name.startswith("org.mpris.MediaPlayer2.")]

    def ping_players(self) -> None:
        for name in self.players():
            self.ask(name, PATH, "org.freedesktop.DBus.Peer", "Ping")

    def read(self, name: str, *properties: str) -> dict[str, Any]:
        return {key: self.ask(name, PATH, PROPERTIES, "Get", "ss", PLAYER, key) for key in properties}

    def call(self, name: str, method: str, *arguments: Any) -> Any:
        """The arguments are a D-Bus signature and its values."""
        return self.ask(name, PATH, PLAYER, method, *arguments)


class ExternalPlayer:
    """Reports methods as "NAME.METHOD", and a property's use as "NAME.Get" or "NAME.Set". Only orders change it."""

    introspection = INTROSPECTION

    def __init__(self, name: str, status: str) -> None:
        self.name = name
        self.properties = {
            "PlaybackStatus": Variant("s", status),
            "Metadata": Variant("a{sv}", {"xesam:title": Variant("s", name)}),
        } | self.further_properties()
        self.bus = run(connect())
        self.bus.add_message_handler(self.answer)
        run(self.bus.request_name(f"org.mpris.MediaPlayer2.{name}"))

    def further_properties(self) -> dict[str, Any]:
        return {}

    def answer(self, message: Any) -> Any:
        if message.message_type != MessageType.METHOD_CALL or message.member == "Ping":
            return None
        if message.member == "Introspect":
            return Message.new_method_return(message, "s", [self.introspection])
        # On a thread, so that signals and other calls get through while a suite holds this one.
        report = partial(forward, f"{self.name}.{message.member}", None, arguments=list(map(unwrap, message.body)))
        loop.run_in_executor(None, report).add_done_callback(lambda _: self.bus.send(self.reply(message)))
        return True

    def reply(self, message: Any) -> Any:
        if message.member == "Get":
            return Message.new_method_return(message, "v", [self.properties[message.body[1]]])
        if message.member == "GetAll":
            return Message.new_method_return(message, "a{sv}", [self.properties])
        return Message.new_method_return(message)

    def set_property(self, name: str, value: Any) -> None:
        change = {name: Variant(self.properties[name].signature, value)}
        self.properties.update(change)
        signal = Message.new_signal(PATH, PROPERTIES, "PropertiesChanged", "sa{sv}as", [PLAYER, change, []])
        loop.call_soon_threadsafe(self.bus.send, signal)

    def leave(self) -> None:
        """Stays connected, to answer calls that are on their way."""
        run(self.bus.release_name(f"org.mpris.MediaPlayer2.{self.name}"))


class FullPlayer(ExternalPlayer):
    """Can also seek, shuffle and repeat."""

    introspection = INTROSPECTION.replace("</interface>", f"{SEEK_AND_MODES}</interface>", 1)

    def further_properties(self) -> dict[str, Any]:
        track = {
            "xesam:title": Variant("s", self.name),
            "mpris:trackid": Variant("o", "/track"),
            "mpris:length": Variant("x", 60_000_000),
        }
        return {
            "Metadata": Variant("a{sv}", track),
            "Shuffle": Variant("b", False),
            "LoopStatus": Variant("s", "None"),
            "Position": Variant("x", 0),
            "CanSeek": Variant("b", True),
            "CanControl": Variant("b", True),
        }


def keep_desk(name: str, client: Client) -> None:
    while True:
        forward(name, None, parked=True, _client=client, _external_player=ExternalPlayer, _full_player=FullPlayer)


def main() -> None:
    threading.Thread(target=loop.run_forever, daemon=True).start()
    client = Client()
    bus = MessageBusClient()
    bus.on("conform.desktop.is_ready", lambda message: bus.emit(message.response({"status": True})))
    bus.run_in_thread()
    # Free even while the first desk waits for a player that never answers.
    threading.Thread(target=keep_desk, args=("desktop.spare_desk", client), daemon=True).start()
    keep_desk("desktop.desk", client)


if __name__ == "__main__":
    main()
