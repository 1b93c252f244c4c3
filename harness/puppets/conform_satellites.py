"""Real HiveMind clients, as satellites.json describes them. Their secrets are made at each start.

Orders reach a satellite as `_NAME` in a `satellites.desk` call. What it receives is reported as `NAME.received`.
"""

import json
import queue
import secrets
import socket
import threading
import time
from pathlib import Path
from typing import Any

from conform_puppet import forward
from hivemind_bus_client.client import HiveMessageBusClient
from hivemind_bus_client.identity import NodeIdentity
from hivemind_bus_client.message import HiveMessage, HiveMessageType
from hivemind_core.database import ClientDatabase
from json_database import JsonConfigXDG
from ovos_bus_client import MessageBusClient
from ovos_bus_client.session import Session
from ovos_utils.fakebus import FakeBus
from poorman_handshake import HandShake

# More than a stack runs cases at once.
DESKS = 32


class Satellite:
    def __init__(self, name: str, plan: dict[str, Any]) -> None:
        self.name, self.plan = name, plan
        self.key, self.password = secrets.token_hex(16), secrets.token_hex(16)
        self.inbox: queue.Queue[dict[str, Any]] = queue.Queue()
        self.sending = threading.Lock()
        self.client: Any = None
        threading.Thread(target=self.report_inbox, daemon=True).start()

    def enrol(self) -> None:
        with ClientDatabase() as database:
            database.add_client(
                self.plan["name"],
                self.key,
                password=self.password,
                allowed_types=self.plan["allowed_types"],
                metadata=self.plan["satellites"][self.name]["metadata"],
            )

    def connect(self) -> None:
        store = JsonConfigXDG("_identity", subfolder=f"hivemind/{self.name}")
        # Older clients take an empty store for none, and would all share one identity.
        store["secret_key"] = str(Path(store.path).with_name("key.pem"))
        identity = NodeIdentity(store)
        HandShake(identity.private_key, key_size=1024)  # saves a key; one of the default size takes a second to make
        self.client = HiveMessageBusClient(
            self.key,
            self.password,
            host="ws://127.0.0.1",
            port=self.plan["port"],
            identity=identity,
            internal_bus=FakeBus(session=Session(self.plan["session_id"])),
        )
        self.client.emitter.on("message", lambda raw: self.inbox.put(json.loads(raw)))
        self.client.connect(FakeBus())
        fields = self.plan["satellites"][self.name].get("session")
        if fields is None:
            return
        # The library's greeting holds a whole session. After this one, any further field is the hub's doing.
        session = {"session_id": self.plan["session_id"], **fields}
        self.client.emit(HiveMessage(HiveMessageType.HELLO, {"pubkey": identity.public_key, "session": session}))

    def disconnect(self) -> None:
        self.client.close()

    def send(self, message: dict[str, Any]) -> None:
        """Sends a bus message as it is. The library's `emit` would fill in a source, a session and a site."""
        self.send_envelope({"msg_type": HiveMessageType.BUS, "payload": message})

    def send_envelope(self, fields: dict[str, Any]) -> None:
        envelope = json.dumps(fields)
        client, link = self.client, self.client.client.sock
        noise = getattr(client, "noise_transport", None)
        with self.sending:
            if noise is None:  # before HiveMind's protocol 3
                from hivemind_bus_client.encryption import encrypt_as_json

                link.send(encrypt_as_json(client.crypto_key, envelope, client.cipher, client.json_encoding))
            elif hasattr(noise, "send_message"):
                noise.send_message(envelope, link.send_binary)
            else:
                link.send_binary(noise.encrypt_frame(envelope))

    def report_inbox(self) -> None:
        """One at a time, so that the calls are in the order of arrival."""
        while True:
            envelope = self.inbox.get()
            if envelope["msg_type"] == HiveMessageType.BUS:
                forward(f"{self.name}.received", None, message=envelope["payload"])


def await_hub(port: int) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)


def keep_desk(satellites: dict[str, Any]) -> None:
    while True:
        forward("satellites.desk", None, parked=True, **satellites)


def main() -> None:
    plan = json.loads((Path.home() / "satellites.json").read_text())
    satellites = {f"_{name}": Satellite(name, plan) for name in plan["satellites"]}
    await_hub(plan["port"])  # which has made its database by then
    for satellite in satellites.values():
        satellite.enrol()
        satellite.connect()
    for _ in range(DESKS):
        threading.Thread(target=keep_desk, args=(satellites,), daemon=True).start()

    # The bus is for the readiness probe alone.
    bus = MessageBusClient()
    bus.on("conform.satellites.is_ready", lambda message: bus.emit(message.response({"status": True})))
    bus.run_forever()


if __name__ == "__main__":
    main()
