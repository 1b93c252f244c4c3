"""Tells whether an environment is as it was installed. Prints a line for each fault, and nothing if all is well.

usage: seal.py draft|check ENVIRONMENT

draft  notes every file in DRAFT, which bytecode.py adds to, and what each module holds in CONTENTS. It names each
       package with a file that differs from its RECORD, since uv's cache may hold an edited one
check  names each file that has come, gone or changed since that draft became the seal
"""

import base64
import csv
import glob
import hashlib
import json
import os
import stat
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

SEAL, DRAFT, CONTENTS = "seal.json", "seal.json.new", "contents.json"
# A file's kind, its size and a time that nothing can put back after a change.
Stamp = list[int]


def digest(path: str, stamp: Stamp) -> str:
    if not stat.S_ISREG(stamp[0]):
        return os.readlink(path) if stat.S_ISLNK(stamp[0]) else ""
    with open(path, "rb", buffering=0) as file:
        return base64.urlsafe_b64encode(hashlib.sha256(file.readall()).digest()).decode().rstrip("=")


def digests(files: dict[str, Stamp]) -> dict[str, str]:
    """The few large files are hashed beside the many small ones."""
    with ThreadPoolExecutor(1) as beside:
        large = {path: beside.submit(digest, path, stamp) for path, stamp in files.items() if stamp[1] > 1 << 18}
        small = {path: digest(path, stamp) for path, stamp in files.items() if path not in large}
    return small | {path: result.result() for path, result in large.items()}


def stamps(folder: str = ".") -> Iterator[tuple[str, Stamp]]:
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            yield entry.path[2:], [0, 0]
            yield from stamps(entry.path)
        elif not entry.path.startswith(f"./{SEAL}"):
            status = entry.stat(follow_symlinks=False)
            yield entry.path[2:], [status.st_mode & 0o170500, status.st_size, status.st_ctime_ns]


def save(path: str, value: object) -> None:
    with open(path, "w") as file:
        file.write(json.dumps(value))


def check() -> Iterator[str]:
    try:
        with open(SEAL) as file:
            sealed: dict[str, tuple[Stamp, str]] = json.load(file)
    except (OSError, ValueError):
        yield "it has no seal"
        return
    found = dict(stamps())
    yield from (f"{path} is missing" for path in sorted(sealed.keys() - found.keys()))
    yield from (f"{path} was added" for path in sorted(found.keys() - sealed.keys()))
    # A new hard link, or a cache restored from an archive, moves the stamp too.
    touched = {path: stamp for path, stamp in found.items() if path in sealed and stamp != sealed[path][0]}
    now = digests(touched)
    changed = [path for path in touched if (touched[path][0], now[path]) != (sealed[path][0][0], sealed[path][1])]
    yield from (f"{path} was changed" for path in changed)
    if touched and not changed:
        save(DRAFT, sealed | {path: (stamp, now[path]) for path, stamp in touched.items()})
        os.replace(DRAFT, SEAL)


def recorded() -> Iterator[tuple[str, str, str]]:
    """Each file's folder of metadata, path and digest."""
    for record in glob.glob("lib/*/site-packages/*.dist-info/RECORD"):
        site, metadata, _ = record.rsplit("/", 2)
        with open(record, errors="replace") as file:
            for name, checksum, *_ in (row for row in csv.reader(file) if len(row) > 1):
                path = os.path.normpath(f"{site}/{name}")
                if checksum.startswith("sha256=") and not path.startswith(("/", "..")):
                    yield metadata, path, checksum.removeprefix("sha256=").rstrip("=")


def contents(files: dict[str, str], owners: dict[str, str]) -> dict[str, str]:
    """A digest for each top-level module, of what only importing it can reach. The rest is under ""."""
    lines: dict[str, list[str]] = {"": sorted({owner.partition("-")[0] for owner in owners.values()})}
    for path, checksum in sorted(files.items()):
        inner = path.partition("/site-packages/")[2]
        top, _, below = inner.partition("/")
        if top.endswith(".dist-info"):
            if below == "entry_points.txt":
                lines[""].append(f"{top.partition('-')[0]} {checksum}")
        elif inner.endswith(".py"):
            lines.setdefault(top.removesuffix(".py"), []).append(f"{inner} {checksum} {owners.get(path)}")
        elif checksum and (inner or (path in owners and not path.startswith("bin/"))):
            lines[""].append(f"{path} {checksum}")
    return {top: hashlib.sha256(ascii(own).encode()).hexdigest()[:16] for top, own in lines.items()}


def draft() -> Iterator[str]:
    found = dict(stamps())
    files = digests(found)
    records = list(recorded())
    owners = {path: owner for owner, path, _ in records}
    sound = {path for _, path, checksum in records if files.get(path) == checksum}  # two packages may ship one file
    yield from sorted({owners[path].partition("-")[0] for path in owners.keys() - sound})
    save(CONTENTS, contents(files, owners))
    found |= {CONTENTS: [stat.S_IFREG | stat.S_IRUSR, 0]}
    files[CONTENTS] = digest(CONTENTS, found[CONTENTS])
    save(DRAFT, {path: (stamp, files[path]) for path, stamp in found.items()})


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    for line in {"draft": draft, "check": check}[sys.argv[1]]():
        print(line)
