"""Tells whether an environment is as it was installed. Prints a line for each fault, and nothing if all is well.

usage: seal.py installed|make|check ENVIRONMENT

installed  names each package with a file that differs from its RECORD: uv's cache may hold an edited one
make       notes every file
check      names each file that has come, gone or changed since
"""

import base64
import csv
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

SEAL = "seal.json"
# What nothing can put back after a change, and then the content's digest.
Note = tuple[list[int], str]


def digest(path: str) -> str:
    if os.path.islink(path):
        return os.readlink(path)
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return base64.urlsafe_b64encode(hashlib.sha256(file.read()).digest()).decode().rstrip("=")


def stamps(folder: str = ".") -> Iterator[tuple[str, list[int]]]:
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            yield entry.path, [0]
            yield from stamps(entry.path)
        elif not entry.path.startswith(f"./{SEAL}"):
            status = entry.stat(follow_symlinks=False)
            yield entry.path, [status.st_mode & 0o170500, status.st_size, status.st_ctime_ns]


def save(notes: dict[str, Note]) -> None:
    Path(f"{SEAL}.new").write_text(json.dumps(notes))
    os.replace(f"{SEAL}.new", SEAL)


def make() -> Iterator[str]:
    save({path: (stamp, digest(path)) for path, stamp in stamps()})
    yield from ()


def check() -> Iterator[str]:
    try:
        sealed: dict[str, Note] = json.loads(Path(SEAL).read_text())
    except (OSError, ValueError):
        yield "it has no seal"
        return
    found = dict(stamps())
    yield from (f"{path[2:]} is missing" for path in sorted(sealed.keys() - found.keys()))
    yield from (f"{path[2:]} was added" for path in sorted(found.keys() - sealed.keys()))
    # A new hard link, or a cache restored from an archive, moves the stamp too.
    touched = {path: stamp for path, stamp in found.items() if path in sealed and stamp != sealed[path][0]}
    changed = [
        path for path, stamp in touched.items() if (stamp[0], digest(path)) != (sealed[path][0][0], sealed[path][1])
    ]
    yield from (f"{path[2:]} was changed" for path in changed)
    if touched and not changed:
        save(sealed | {path: (stamp, sealed[path][1]) for path, stamp in touched.items()})


def installed() -> Iterator[str]:
    owners: dict[str, str] = {}
    allowed: dict[str, set[str]] = {}  # two packages may ship one file
    for record in Path().glob("lib/*/site-packages/*.dist-info/RECORD"):
        for name, checksum, *_ in filter(None, csv.reader(record.read_text(errors="replace").splitlines())):
            if checksum.startswith("sha256="):
                path = os.path.normpath(record.parent.parent / name)
                owners[path] = record.parent.name.partition("-")[0]
                allowed.setdefault(path, set()).add(checksum.removeprefix("sha256=").rstrip("="))
    inside = (path for path in allowed if not path.startswith(("/", "..")))
    yield from sorted({owners[path] for path in inside if digest(path) not in allowed[path]})


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    for line in {"installed": installed, "make": make, "check": check}[sys.argv[1]]():
        print(line)
