"""Stands in for a service, through --service, and misbehaves as its first argument says."""

import json
import os
import runpy
import subprocess
import sys
import threading
import time
from pathlib import Path

import websocket


def connect():
    return websocket.create_connection(f"ws://127.0.0.1:{os.environ['CONFORM_BUS_PORT']}/core")


def answer_probes_only(on_frame=lambda frame, bus: None):
    bus = connect()
    while True:
        try:
            frame = json.loads(bus.recv())
            topic = frame["type"]
        except (ValueError, TypeError, KeyError):
            continue
        if str(topic).endswith(".is_ready"):
            answer = {"type": f"{topic}.response", "data": {"status": True}, "context": frame["context"]}
            bus.send(json.dumps(answer))
        on_frame(frame, bus)


def match_nothing(markers):
    """A core with no plugins, as one in another language would be."""

    def on_frame(frame, bus):
        if frame["type"] == "ovos.utterance.handle":
            context = frame["context"]
            context |= {"source": context.get("destination"), "destination": context.get("source")}
            for topic in ["ovos.intent.unmatched"] + ["ovos.utterance.handled"] * int(markers):
                bus.send(json.dumps({"type": topic, "data": frame["data"], "context": context}))

    answer_probes_only(on_frame)


def list_intents(takes_null):
    """Answers the one request that MSG-1 puts to a core. With 1, it has the fault of OVOS's own parser."""

    def on_frame(frame, bus):
        data, context = frame.get("data", {}), frame.get("context")
        sound = isinstance(context, dict) and (data == {} or (data is None and int(takes_null)))
        if frame["type"] == "ovos.intent.list" and sound:
            context |= {"source": context.get("destination"), "destination": context.get("source")}
            bus.send(
                json.dumps(
                    {"type": "ovos.intent.list.response", "data": {"ok": True, "intents": []}, "context": context}
                )
            )

    answer_probes_only(on_frame)


def lose_plugins():
    __import__("ovos_plugin_manager")
    match_nothing(1)


def run_core():
    sys.argv = ["ovos-core"]
    runpy.run_module("ovos_core", run_name="__main__")


def real_core(watch):
    """The real core, beside a listener of its own in the same process."""

    def listen():
        bus = connect()
        while True:
            watch(bus.recv(), bus)

    threading.Thread(target=listen, daemon=True).start()
    run_core()


def die_on(text, once_marker=None):
    def watch(raw, bus):
        if text in raw and not (once_marker and Path(once_marker).exists()):
            if once_marker:
                Path(once_marker).touch()
            print("dying now")
            os._exit(7)

    real_core(watch)


def send_at_first_turn(payload, opcode):
    def watch(raw, bus):
        if '"first"' in raw and '"ovos.utterance.handle"' in raw:
            bus.send(payload, opcode)

    real_core(watch)


def flood_log(frame, bus):
    while frame["type"] == "ovos.utterance.handle":
        print("x" * 60000)


def plant(path):
    """The real core, with this text appended to its intent service."""
    from ovos_core.intent_services import service

    exec(Path(path).read_text(), vars(service))
    run_core()


def leave_on(text):
    """Core makes a new connection at once, so that hardly a frame is lost."""
    from ovos_bus_client import MessageBusClient

    emit, left = MessageBusClient.emit, []

    def emit_and_leave(bus, message):
        emit(bus, message)
        if message.msg_type == "ovos.intent.matched" and text in message.serialize() and not left:
            left.append(True)
            bus.retry = 0.05
            bus.on_error(ConnectionResetError())

    MessageBusClient.emit = emit_and_leave
    run_core()


def leave_a_daemon(marker):
    """A grandchild in a session of its own, as a daemon would be; then it never becomes ready."""
    subprocess.run(["sh", "-c", f"setsid {sys.executable} -c 'import time; time.sleep(600)' {marker} &"])
    time.sleep(600)


def describe_surroundings():
    interfaces = [line.split(":")[0].strip() for line in Path("/proc/net/dev").read_text().splitlines()[2:]]
    print(json.dumps({"env": dict(os.environ), "interfaces": interfaces}))
    sys.exit(1)


mode, *arguments = sys.argv[1:]
{
    "crash": lambda: sys.exit("no module named zorp \x1b[31m"),
    "hang": lambda: (print("waiting for ever"), time.sleep(600)),
    "mute": answer_probes_only,
    "match-nothing": match_nothing,
    "list-intents": list_intents,
    "lose-plugins": lose_plugins,
    "die-on": die_on,
    "flood-log": lambda: answer_probes_only(flood_log),
    "huge-frame": lambda: send_at_first_turn(json.dumps({"type": "x", "data": {"x": "x" * (20 << 20)}}), 1),
    "bad-utf-8": lambda: send_at_first_turn(b'{"type": "\xff"}', 1),
    "plant": plant,
    "leave-on": leave_on,
    "daemon": leave_a_daemon,
    "describe": describe_surroundings,
}[mode](*arguments)
