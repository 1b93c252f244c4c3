#!/usr/bin/env python3
"""Formats C files with clang-format, or with --check lists those that it would change.

clang-format loses its place after a J(...) or PY(...) literal of several lines,
so each is hidden behind a name of its width.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b(?:J|PY)\((?!\.\.\.)|[()]""", re.S)
STAND_IN = re.compile(r"\bJ_(\d+)_*\b")


def literals(source: str) -> Iterator[tuple[int, int]]:
    start, depth = 0, 0
    for token in TOKEN.finditer(source):
        if token[0] in ("J(", "PY(") or (depth and token[0] == "("):
            start = start if depth else token.start()
            depth += 1
        elif depth and token[0] == ")":
            depth -= 1
            if not depth:
                yield start, token.end()


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def line_start(source: str, at: int) -> str:
    return source[source.rfind("\n", 0, at) + 1 : at]


def opens_block(lines: list[str]) -> bool:
    """A block's lines are indented from the statement; any other literal's hang below its first member."""
    return lines[0].endswith(("{", "[", "("))


def relative_lines(literal: str, column: int) -> list[str]:
    """The literal's lines, the later ones indented from where they hang."""
    first, *rest = literal.split("\n")
    least = min(map(indent, rest), default=0)
    wanted = 4 if opens_block([first]) else max(least - column, len("J({"))
    return [first] + [" " * (indent(line) - least + wanted) + line.lstrip() for line in rest]


def formatted(path: Path) -> str:
    source = path.read_text(encoding="utf-8")
    hidden: list[list[str]] = []
    for start, end in reversed(list(literals(source))):
        lines = relative_lines(source[start:end], len(line_start(source, start)))
        width = len(lines[0]) if opens_block(lines) else max(map(len, lines))
        source = source[:start] + f"J_{len(hidden)}".ljust(width, "_") + source[end:]
        hidden.append(lines)
    command = ["clang-format", f"--assume-filename={path}"]
    result = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", check=True).stdout

    while name_at := STAND_IN.search(result):
        lines = hidden[int(name_at[1])]
        before = line_start(result, name_at.start())
        margin = " " * (indent(before) if opens_block(lines) else len(before))
        result = result[: name_at.start()] + f"\n{margin}".join(lines) + result[name_at.end() :]
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    if strangers := [str(path) for path in arguments.files if path.suffix not in (".c", ".h")]:
        parser.error(f"not C: {', '.join(strangers)}")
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
