"""A GUI service with adapters, for --service. No release has one, so this is what tries the suites that need them.

With the argument "careless" it breaks a rule of each of those suites.
"""

import json
import os
import sys
from collections import defaultdict
from importlib.metadata import entry_points

import websocket

CARELESS = "careless" in sys.argv
CATALOGUE = ("SYSTEM_text", "SYSTEM_clock", "SYSTEM_face")


class Service:
    def __init__(self):
        self.bus = websocket.create_connection(f"ws://127.0.0.1:{os.environ['CONFORM_BUS_PORT']}/core")
        self.emit = self.bus.send
        self.values = defaultdict(dict)
        self.top = {}
        self.adapters = []
        for entry in entry_points(group="opm.gui_adapter"):
            try:
                self.adapters.append(entry.load()({}, bus=self))
            except RuntimeError as error:
                if CARELESS:
                    break
                print(f"skipped {entry.name}: {error}")

    def tell(self, method, *arguments):
        for adapter in self.adapters:
            try:
                getattr(adapter, method)(*arguments)
            except RuntimeError:
                if CARELESS:
                    return

    def set_values(self, namespace, session, data):
        merged = {**self.values[session, namespace], **data}
        kept = {key: value for key, value in merged.items() if value is not None and not key.startswith("__")}
        self.values[session, namespace] = kept
        self.tell("on_session_update", namespace, kept, session)

    def show(self, namespace, session, data):
        pages = data["page_names"]
        if not pages[0].startswith("SYSTEM_") and not CARELESS:
            return
        for page in set(pages).difference(CATALOGUE):
            print(f"unknown template {page}")
        if self.top.get(session) != namespace:
            if session in self.top:
                self.tell("on_namespace_deactivated", self.top[session], session)
            self.top[session] = namespace
            self.tell("on_namespace_activated", namespace, session)
        page = pages[min(data["index"], len(pages) - 1)]
        self.tell("dispatch_template", page, namespace, self.values[session, namespace], session)

    def clear(self, namespace, session, _data):
        self.values.pop((session, namespace), None)
        if self.top.get(session) == namespace:
            del self.top[session]
            self.tell("on_namespace_deactivated", namespace, session)
            self.tell("on_idle")

    def respond(self, frame, data):
        self.emit(json.dumps({"type": f"{frame['type']}.response", "data": data, "context": frame["context"]}))

    def handle(self, frame):
        topic, data = frame["type"], frame.get("data", {})
        session = not CARELESS and frame.get("context", {}).get("session", {}).get("session_id") or "default"
        requests = {"gui.value.set": self.set_values, "gui.page.show": self.show, "gui.clear.namespace": self.clear}
        if topic in requests:
            requests[topic](data["__from"], session, data)
        elif topic.endswith(".is_ready"):
            self.respond(frame, {"status": True})
        elif topic == "gui.status.request":
            asked = self.adapters[:1] if CARELESS else self.adapters
            self.respond(frame, {"connected": any(adapter.any_client_connected() for adapter in asked)})
        elif topic.startswith("ovos."):
            self.tell("on_status_event", topic, data, session)


service = Service()
while True:
    service.handle(json.loads(service.bus.recv()))
