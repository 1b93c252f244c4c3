#!/usr/bin/env python3
"""Runs each pair of regressions/, and says whether its section has a finding on bad.txt that is gone on good.txt.

A side's skills run from a second lock if the pair has bad-skills.txt and good-skills.txt, or skills.txt for both.
A pair with no bad.txt and good.txt runs on the project's own lock. A `selector` narrows the section.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAIRS = Path(__file__).resolve().parent.parent / "regressions"

Check = tuple[str, str, str]


def locks(pair: Path, side: str) -> list[str]:
    """The options that choose the locks of the side "bad" or "good"."""
    choices = [("--pins", f"{side}.txt"), ("--skill-pins", f"{side}-skills.txt"), ("--skill-pins", "skills.txt")]
    return [f"{option}={pair / name}" for option, name in choices if (pair / name).exists()]


def judge(program: str, selector: str, options: list[str]) -> tuple[dict[Check, str], set[Check]]:
    """What was seen for each expectation that failed, and the expectations that held."""
    with tempfile.TemporaryDirectory() as out:
        command = [program, "run", selector, *options, f"--out={out}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        path = Path(out, "results.json")
        if not path.exists():
            sys.exit(done.stderr)
        rows = json.loads(path.read_text())["clauses"]
    failed = {(row["id"], f["case"], f["label"]): f["seen"] for row in rows for f in row["findings"]}
    held = {(row["id"], case["case"], label) for row in rows for case in row["cases"] for label in case["held"]}
    return failed, held


def short_way_agrees(program: str, selector: str, pair: Path) -> bool:
    """Whether a pre-flight from good.txt to bad.txt finds without --all what it finds with it."""
    if not (pair / "bad.txt").exists():
        return True  # a pre-flight changes only the first lock
    good, bad = (set(re.findall(r"^[\w.-]+==\S+", (pair / name).read_text(), re.M)) for name in ("good.txt", "bad.txt"))
    found = []
    for options in ([], ["--all"]):
        with tempfile.TemporaryDirectory() as out:
            command = [program, "preflight", f"--only={selector}", *locks(pair, "good"), f"--out={out}"]
            done = subprocess.run(
                [*command, *options, *sorted(bad - good)], capture_output=True, text=True, check=False
            )
            path = Path(out, "comparison.json")
            if not path.exists():
                sys.exit(done.stderr)
            comparison = json.loads(path.read_text())
        found.append(
            {(name, change["id"]) for name in ("worse", "changed", "new", "better") for change in comparison[name]}
        )
    return found[0] == found[1] != set()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("ids", nargs="*", help="the pairs to run; by default all")
    arguments = parser.parse_args()
    pairs = json.loads((PAIRS / "index.json").read_text())
    if unknown := set(arguments.ids) - {pair["id"] for pair in pairs}:
        parser.error(f"no such pair: {', '.join(sorted(unknown))}")
    pairs = [pair for pair in pairs if not arguments.ids or pair["id"] in arguments.ids]

    told_apart = 0
    for pair in pairs:
        selector = pair.get("selector") or pair["section"].replace(" §", "/")
        failed, _ = judge(arguments.program, selector, locks(PAIRS / pair["id"], "bad"))
        _, held = judge(arguments.program, selector, locks(PAIRS / pair["id"], "good"))
        mended = sorted(held & failed.keys())
        agrees = short_way_agrees(arguments.program, selector, PAIRS / pair["id"])
        told_apart += bool(mended) and agrees
        word = "MISSED" if not mended else "told apart" if agrees else "SHORT WAY"
        print(f"{word:10}  {pair['id']}", flush=True)
        for check in mended[:3]:
            print(f"            {', '.join(check)}: {failed[check][:100]}", flush=True)
    print(f"{told_apart} of {len(pairs)} pairs told apart")
    return int(told_apart != len(pairs))


if __name__ == "__main__":
    sys.exit(main())
