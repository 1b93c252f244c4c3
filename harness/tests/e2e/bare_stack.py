"""A bus and a core that no harness started, and `monitor` beside them. Run it in a new network namespace, with the
lock's Python, in an empty folder: bare_stack.py PROGRAM sound|doubled|secure"""

import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

import websocket

PROGRAM, MODE = sys.argv[1:]
BUS = "ws://127.0.0.1:8181/core"
CORE = """
import runpy, sys
from ovos_bus_client import MessageBusClient
if sys.argv.pop() == "doubled":
    emit = MessageBusClient.emit
    MessageBusClient.emit = lambda bus, m: [emit(bus, m) for _ in range(1 + (m.msg_type == "ovos.utterance.handled"))]
runpy.run_module("ovos_core", run_name="__main__")
"""
# It says one wrong frame, and writes down whatever it is sent.
SECURE = """
import asyncio, tornado.web, tornado.websocket
class Bus(tornado.websocket.WebSocketHandler):
    def open(self):
        self.write_message('{"type": "ovos.utterance.handle"}')
        for _ in range(2):
            self.write_message('{"type": "ovos.utterance.handled"}')
    def on_message(self, message):
        open("received", "w").close()
async def serve():
    keys = {"certfile": "bus.pem", "keyfile": "bus.key"}
    tornado.web.Application([("/core", Bus)]).listen(8181, "127.0.0.1", ssl_options=keys)
    await asyncio.Event().wait()
asyncio.run(serve())
"""
children = []


def start(*command, **streams):
    streams = streams or {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    children.append(subprocess.Popen(command, env={"HOME": os.getcwd(), "PATH": "/usr/bin:/bin"}, text=True, **streams))
    return children[-1]


def await_line(monitor, wanted):
    for line in monitor.stdout:
        print(line, end="")
        if wanted in line:
            return
    sys.exit(f"it never said: {wanted}")


def listen(*arguments):
    return start(PROGRAM, "monitor", *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def finish(monitor):
    monitor.send_signal(signal.SIGINT)
    print(monitor.stdout.read())
    return monitor.wait()


def ask(client, topic, data, answer):
    """Until core is there to answer."""
    session = {"session_id": f"asker-{time.monotonic()}", "lang": "en-US"}
    while True:
        client.send(json.dumps({"type": topic, "data": data, "context": {"source": "asker", "session": session}}))
        try:
            while json.loads(client.recv())["type"] != answer:
                pass
            return
        except websocket.WebSocketTimeoutException:
            pass


def with_real_stack():
    settings = Path(".config/mycroft/mycroft.conf")
    settings.parent.mkdir(parents=True)
    slow = [f"ovos-{name}-pipeline-plugin" for name in ("persona", "padatious", "ocp")]
    intents = {"pipeline": ["ovos-stop-pipeline-plugin-high"], "blacklisted_pipelines": slow}
    settings.write_text(json.dumps({"intents": intents}))
    monitor, bus = listen(BUS), start(sys.executable, "-m", "ovos_messagebus")
    await_line(monitor, "Listening")
    bus.kill()
    await_line(monitor, "No connection")
    start(sys.executable, "-m", "ovos_messagebus")
    await_line(monitor, "Listening")
    start(sys.executable, "-c", CORE, MODE)
    client = websocket.create_connection(BUS, timeout=3)
    ask(client, "ovos.intent.list", {}, "ovos.intent.list.response")
    client.settimeout(60)
    for said in ("nothing will match this", "stop", "nor this"):
        ask(client, "ovos.utterance.handle", {"utterances": [said], "lang": "en-US"}, "ovos.utterance.handled")
    if MODE == "doubled":
        await_line(monitor, "FOUND PIPELINE-1/9.5/one-end-marker")
    return finish(monitor)


def with_secure_bus():
    making = "openssl req -x509 -newkey rsa:2048 -nodes -keyout bus.key -out bus.pem -subj /CN=localhost"
    subprocess.run([*making.split(), "-addext", "subjectAltName=DNS:localhost"], check=True, capture_output=True)
    start(sys.executable, "-c", SECURE)
    trusting = listen("wss://localhost:8181/core?token=decoy-secret", "--ca=bus.pem")
    await_line(trusting, "FOUND")
    wary = listen("wss://localhost:8181/core", "--for=1", "--out=wary")
    assert wary.wait() == 3, "it trusted a stranger's certificate"
    return finish(trusting)


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 0x41))  # SIOCSIFFLAGS: up and running
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("it took too long"))
    signal.alarm(300)
    try:
        sys.exit(with_secure_bus() if MODE == "secure" else with_real_stack())
    finally:
        for child in children:
            child.kill()
