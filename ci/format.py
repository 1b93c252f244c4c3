#!/usr/bin/env python3
"""Formats C files with clang-format, or with --check lists those that it would change.

clang-format loses its place after a J(...) literal of several lines, so each is hidden behind a name of its width.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\bJ\((?!\.\.\.)|[()]""", re.S)
STAND_IN = re.compile(r"\bJ_(\d+)_*\b")


def literals(source: str) -> Iterator[tuple[int, int]]:
    start, depth = 0, 0
    for token in TOKEN.finditer(source):
        if token[0] == "J(" or (depth and token[0] == "("):
            start = start if depth else token.start()
            depth += 1
        elif depth and token[0] == ")":
            depth -= 1
            if not depth:
                yield start, token.end()


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def margin(source: str, at: int, aligned: bool) -> int:
    """What a literal's further lines hang from: its own column, or the indentation of the line that it starts on."""
    before = source[source.rfind("\n", 0, at) + 1 : at]
    return len(before) if aligned else indent(before)


def formatted(path: Path) -> str:
    source = path.read_text(encoding="utf-8")
    hidden: list[tuple[list[str], bool, int]] = []
    for start, end in reversed(list(literals(source))):
        lines = source[start:end].split("\n")
        column = margin(source, start, aligned=True)
        aligned = all(indent(line) > column for line in lines[1:])
        width = max([len(lines[0])] + [len(line) - column for line in lines[1:] if aligned])
        name = f"J_{len(hidden)}".ljust(width, "_")
        hidden.append((lines, aligned, margin(source, start, aligned)))
        source = source[:start] + name + source[end:]
    command = ["clang-format", f"--assume-filename={path}"]
    result = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True).stdout

    while name_at := STAND_IN.search(result):
        lines, aligned, old_margin = hidden[int(name_at[1])]
        shift = margin(result, name_at.start(), aligned) - old_margin
        moved = [lines[0]] + [" " * (indent(line) + shift) + line.lstrip() for line in lines[1:]]
        result = result[: name_at.start()] + "\n".join(moved) + result[name_at.end() :]
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    changed = False
    for path in arguments.files:
        text = formatted(path)
        if text == path.read_text(encoding="utf-8"):
            continue
        changed = True
        if arguments.check:
            print(f"{path}: not formatted; run ci/format.py on it")
        else:
            path.write_text(text, encoding="utf-8")
    return int(changed and arguments.check)


if __name__ == "__main__":
    sys.exit(main())
