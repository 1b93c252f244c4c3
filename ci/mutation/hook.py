"""Stands in for sitecustomize in build/ovos-conform-mutants, the only program that alters the stack under test.

The key `conform_mutants` of mycroft.conf names a folder, in which MODULE.code replaces that module's own code.
Such code calls _conform_hit(NUMBER), and the log then says when each number was reached.
"""

import builtins
import json
import marshal
import os
import sys
import threading
import time
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType

import conform_site  # noqa: F401

REPORT_SECONDS = 0.1
HITS_TO_A_LINE = 100  # so that one write is never torn

hits: dict[tuple[int, int], float] = {}  # by site and hundredth of a second, as a case can be that short
has_hits = threading.Event()


def say(kind: str, value: object) -> None:
    os.write(2, f"conform-mutants {kind} {json.dumps(value)}\n".encode())


def hit(number: int) -> None:
    moment = time.monotonic()
    if (key := (number, int(moment * 100))) not in hits:
        hits[key] = moment
        has_hits.set()


def report_hits() -> None:
    while has_hits.wait():
        has_hits.clear()
        batch = [(key[0], round(hits.pop(key), 3)) for key in list(hits)]
        for start in range(0, len(batch), HITS_TO_A_LINE):
            say("hits", batch[start : start + HITS_TO_A_LINE])
        time.sleep(REPORT_SECONDS)


class Loader(SourceFileLoader):
    replacement = ""

    def get_code(self, fullname: str) -> CodeType:
        with open(self.replacement, "rb") as file:
            code: CodeType = marshal.load(file)
        return code


class Finder:
    def __init__(self, folder: str) -> None:
        self.files = {name.removesuffix(".code"): f"{folder}/{name}" for name in os.listdir(folder)}

    def find_spec(self, name: str, path: Sequence[str] | None = None, _: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self.files else None
        if spec and spec.origin:
            spec.loader = loader = Loader(name, spec.origin)
            loader.replacement = self.files[name]
        return spec


def install() -> None:
    try:
        with open(f"{os.environ['XDG_CONFIG_HOME']}/mycroft/mycroft.conf") as file:
            folder = json.load(file)["conform_mutants"]
    except (KeyError, OSError):
        return
    say("python", sys.executable)
    vars(builtins)["_conform_hit"] = hit
    sys.meta_path.insert(0, Finder(folder))
    threading.Thread(target=report_hits, daemon=True).start()


install()
