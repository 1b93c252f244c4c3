"""Holds the #include lines of the named C files to the graph of folders. Run it from the root."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself, these, and whatever these may.
GRAPH = {
    "base": [],
    "reaper": ["base"],
    "sandbox": ["base"],
    "pins": ["sandbox"],
    "bus": ["base"],
    "puppets": ["bus"],
    "matrix": ["base"],
    "specs": ["matrix"],
    "judge": ["puppets", "matrix"],
    "ovos": ["judge"],
    "stack": ["ovos", "sandbox"],
    "audit": ["ovos"],
    "monitor": ["ovos"],
    "run": ["stack", "audit", "monitor", "pins"],
    "report": ["matrix"],
    "daemon": ["report", "pins"],
    "cli": ["run", "daemon", "specs"],
    "tests": ["cli", "support"],
    "support": ["stack", "monitor"],  # suites/support
}
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def reachable(folder: str) -> set[str]:
    return {folder}.union(*(reachable(other) for other in GRAPH[folder]))


def objection(file: Path, header: Path) -> str | None:
    root, folder = file.parts[:2]
    if ".." in header.parts or len(header.parts) < 2:
        beside = root == "suites" and len(header.parts) == 1
        return None if beside else 'write it as "folder/file.h"'
    target = header.parts[0]
    if root == "suites" and folder != "support":
        if target in ("support", folder):
            return None
        return "a suite includes only support/ and its own folder"
    if folder not in GRAPH:
        return f"{folder}/ is not in the graph of {sys.argv[0]}"
    return None if target in reachable(folder) else f"{folder}/ may not include {target}/"


def problems(file: Path) -> Iterator[str]:
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if not match:
            continue
        header = Path(match[2])
        ours = match[1] == '"' or any((root / header).exists() for root in (Path("harness"), Path("suites")))
        if ours and (reason := objection(file, header)):
            yield f"{file}:{number}: {header}: {reason}"


if __name__ == "__main__":
    found = [problem for name in sys.argv[1:] for problem in problems(Path(name))]
    sys.exit("\n".join(found) or 0)
