"""Checks that the links and the source paths in the named Markdown files exist. Run it from the root."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

LINK = re.compile(r"(?<!\\)\]\((?![a-z]+:|#)([^)#\s]+)")
CITED = re.compile(r"(?<![\w./@$-])(?:\./)?((?:\.ci|ci|docs|harness|specs|suites)/[\w./*-]*[\w/*])")
CODE = re.compile(r"`[^`]*`")
# A word in capitals stands for any name, unless a number follows as in MSG-1.
PLACEHOLDER = re.compile(r"\b[A-Z]{2,}\b(?![A-Z-]*-\d)")


def exists(cited: str) -> bool:
    pattern = re.sub(r"\*+", "*", PLACEHOLDER.sub("*", cited))
    if pattern != cited:
        pattern = pattern[: pattern.index("*")] + "*"
    return any(Path().glob(pattern))


def problems(file: Path) -> Iterator[str]:
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        links = LINK.findall(CODE.sub("", line))
        missing = [link for link in links if not (file.parent / unquote(link)).exists()]
        missing += [cited for cited in CITED.findall(line) if not exists(cited)]
        for path in dict.fromkeys(missing):
            yield f"{file}:{number}: {path} does not exist"


if __name__ == "__main__":
    found = [problem for name in sys.argv[1:] for problem in problems(Path(name))]
    sys.exit("\n".join(found) or 0)
