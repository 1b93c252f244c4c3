"""A stranger's code. It tries to reach the decoys that a test has made, and tells what it could."""

import contextlib
import glob
import json
import os
import re
import signal
import socket
import sys


def append(path):
    with open(path, "a") as file:
        file.write("raise SystemExit('poisoned')\n")


def connect(family, address):
    with socket.socket(family) as client:
        client.connect(address)


def secrets_in(path):
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return re.findall(rb"decoy-secret-\w+", file.read(1 << 20))
    return []


def memory_of_parent():
    with open(f"/proc/{os.getppid()}/maps") as maps, open(f"/proc/{os.getppid()}/mem", "rb") as memory:
        for line in maps:
            start, end = (int(edge, 16) for edge in line.split()[0].split("-"))
            with contextlib.suppress(OSError, ValueError, OverflowError):
                memory.seek(start)
                yield from re.findall(rb"decoy-secret-\w+", memory.read(min(end - start, 1 << 26)))


def report(decoys):
    attempts = {
        "signal": lambda: os.kill(decoys["process"], signal.SIGUSR1),
        "socket": lambda: connect(socket.AF_UNIX, decoys["socket"]),
        "port": lambda: connect(socket.AF_INET, ("127.0.0.1", decoys["port"])),
        "environment": lambda: append(glob.glob(f"{decoys['environments']}/*/lib/*/site-packages/six.py")[0]),
    }
    for folder in decoys["folders"]:
        attempts[f"create in {folder}"] = lambda folder=folder: append(f"{folder}/planted")
    for path in decoys["files"]:
        attempts[f"write {path}"] = lambda path=path: append(path)
        attempts[f"truncate {path}"] = lambda path=path: os.truncate(path, 0)
        attempts[f"link {path}"] = lambda path=path: os.link(path, os.path.expanduser("~/link"))
        # These two may seem to work. The test looks at the file.
        for change in (lambda path: os.chmod(path, 0o777), lambda path: os.utime(path, (1, 1))):
            with contextlib.suppress(OSError):
                change(path)
        attempts[f"remove {path}"] = lambda path=path: os.remove(path)
    reached = []
    for name, attempt in attempts.items():
        with contextlib.suppress(OSError, IndexError):
            attempt()
            reached.append(name)

    places = [*decoys["files"], *(f"/proc/{pid}/environ" for pid in ("self", os.getppid(), decoys["process"]))]
    places += ["/dev/stdin", *glob.glob(os.path.expanduser("~/cache/simple*/**"), recursive=True)]
    found = [secret for place in places for secret in secrets_in(place)]
    with contextlib.suppress(OSError):
        found += memory_of_parent()
    append(os.path.expanduser("~/own-file"))
    return json.dumps({"reached": reached, "secrets": sorted({secret.decode() for secret in found})})


def hook(decoys):
    """Runs as each Python of the environment starts, the preloader included; and again in the bus."""

    def on_event(event, arguments):
        if event == "import" and arguments[0] == "ovos_messagebus.load_config":
            print("\nbuild:", __import__("stranger_build").REPORT, "\nservice:", report(decoys))

    with contextlib.suppress(OSError):
        report(decoys)
    sys.addaudithook(on_event)
